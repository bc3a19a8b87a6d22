package settings

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// A Choice gives the table that embeds it the key "name", which picks one of the tables inside: a field of that struct,
// or one that [Register] added. The tag of the embedded field has the default, which needs no table.
// A table with the tag choice:"-" is not among the choices.
type Choice struct {
	Name string
	// added points to the registered tables; copies of the struct share them, so see [Choice.fields]. It is nil if there
	// are none, so that == still compares configs.
	added *map[string]any
}

func (c Choice) table(name string) (table any, found bool) {
	if c.added != nil {
		table, found = (*c.added)[name]
	}
	return table, found
}

// Registered reports whether the chosen table is one that [Register] added.
func (c Choice) Registered() bool {
	_, found := c.table(c.Name)
	return found
}

// An option is a registered table, as it was given.
type option struct {
	name  string
	table reflect.Value
}

// options are listed by the type of the struct that embeds the choice.
var options = map[reflect.Type][]option{}

var plainName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

// Register adds a table to every struct of parent's type, which embeds a [Choice]. It must come before any other use.
func Register(parent any, name string, table any) error {
	value, siblings := reflect.Indirect(reflect.ValueOf(table)), schemaOf(parent)
	switch {
	case !plainName.MatchString(name):
		return errors.New("a name must start with a small letter, and hold only those, digits, - and _")
	case slices.Contains(Choices(parent), name) || slices.Contains(siblings.keys(), name) || siblings.hasTable(name):
		return errors.New("that name is taken; choose another")
	case value.Kind() != reflect.Struct:
		return fmt.Errorf("its config must be a struct, not %#v", table)
	}
	if err := tryOut(copyOf(value)); err != nil {
		return err
	}
	options[reflect.TypeOf(parent)] = append(options[reflect.TypeOf(parent)], option{name, reflect.ValueOf(copyOf(value)).Elem()})
	return nil
}

// tryOut finds a fault in a struct's tags now, before it can spoil every config.
func tryOut(table any) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = errors.New(strings.TrimPrefix(fmt.Sprint(cause), "settings: "))
		}
	}()
	if err := Defaults(table); err != nil {
		return err
	}
	if err := Check(table); err != nil {
		return fmt.Errorf("%w; give it a default tag", err)
	}
	if err := Parse(table, "its table", Format(table)); err != nil {
		return fmt.Errorf("each toml tag must be a plain name of its own: %w", err)
	}
	return nil
}

// copyOf returns a pointer.
func copyOf(table reflect.Value) any {
	copied := reflect.New(table.Type())
	copied.Elem().Set(table)
	return copied.Interface()
}

// Choices lists the names that a struct with a [Choice] allows, in order.
func Choices(parent any) []string {
	name, _ := schemaOf(parent).find("name")
	return name.choices()
}

// Chosen is a copy of the table that a struct's [Choice] names, or nil for a default that has none.
func Chosen(parent any) any {
	value := reflect.ValueOf(parent)
	choice := value.FieldByName("Choice").Interface().(Choice)
	if table, found := choice.table(choice.Name); found {
		return copyOf(reflect.ValueOf(table).Elem())
	}
	for declared, table := range value.Fields() {
		if declared.Tag.Get("toml") == choice.Name && isSubTable(declared) {
			return table.Interface()
		}
	}
	return nil
}

func isSubTable(declared reflect.StructField) bool {
	return declared.Type.Kind() == reflect.Struct && !declared.Anonymous && declared.Tag.Get("choice") != "-"
}

// fields is the key "name" and those of the registered tables. These are copied first, and a choice that can be set
// then takes the copies for its own, so that no write reaches another struct.
func (c Choice) fields(prefix string, self reflect.Value, tag reflect.StructTag, parent reflect.Type) (fields schema) {
	names := []string{tag.Get("default")}
	for declared := range parent.Fields() {
		if isSubTable(declared) {
			names = append(names, declared.Tag.Get("toml"))
		}
	}
	copies := map[string]any{}
	for _, option := range options[parent] {
		if table, found := c.table(option.name); found {
			option.table = reflect.ValueOf(table).Elem()
		}
		names, copies[option.name] = append(names, option.name), copyOf(option.table)
		for _, field := range fieldsUnder(prefix+option.name+".", reflect.ValueOf(copies[option.name]).Elem()) {
			field.idle = option.name != c.Name
			fields = append(fields, field)
		}
	}
	if self.CanAddr() && len(copies) > 0 {
		self.Addr().Interface().(*Choice).added = &copies
	}
	slices.Sort(names)
	tag += reflect.StructTag(fmt.Sprintf(" oneof:%q", strings.Join(slices.Compact(names), ",")))
	return slices.Insert(fields, 0, field{key: prefix + "name", value: self.Field(0), tag: tag})
}
