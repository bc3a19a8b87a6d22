package settings

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// A Choice gives the table that embeds it the key "name", which picks one of the options: the tables that are fields of
// that struct, unless tagged choice:"-", and those that [Register] added. The tag of the embedded field has the default,
// which needs no table.
type Choice struct {
	Name string
	// added points to the values of the registered options; copies of the struct share them, so see [Choice.fields].
	// It is nil if there are none, so that == still compares configs.
	added *[]option
}

// An option is a table that a choice can name.
type option struct {
	name  string
	table reflect.Value
}

// registered has the added options as they were given, by the type of the struct that embeds the choice.
var registered = map[reflect.Type][]option{}

// Registered reports whether the chosen table is one that [Register] added.
func (c Choice) Registered() bool {
	return c.added != nil && slices.ContainsFunc(*c.added, func(o option) bool { return o.name == c.Name })
}

// options lists the parent's fields, and then copies of the added ones, which are pointers.
func (c Choice) options(parent reflect.Value) (own, added []option) {
	for declared, table := range parent.Fields() {
		if table.Kind() == reflect.Struct && !declared.Anonymous && declared.Tag.Get("choice") != "-" {
			own = append(own, option{declared.Tag.Get("toml"), table})
		}
	}
	for i, o := range registered[parent.Type()] {
		if c.added != nil && i < len(*c.added) {
			o = (*c.added)[i]
		}
		added = append(added, option{o.name, copyOf(o.table)})
	}
	return own, added
}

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
	if err := tryOut(copyOf(value).Interface()); err != nil {
		return err
	}
	kind := reflect.TypeOf(parent)
	registered[kind] = append(registered[kind], option{name, copyOf(value)})
	return nil
}

// tryOut finds a fault in a struct's tags now, before it can spoil every recipe.
func tryOut(table any) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = errors.New(strings.TrimPrefix(fmt.Sprint(cause), "settings: "))
		}
	}()
	if err := setDefaults(table); err != nil {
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

// copyOf takes a struct or a pointer to one, and returns a pointer.
func copyOf(table reflect.Value) reflect.Value {
	table = reflect.Indirect(table)
	copied := reflect.New(table.Type())
	copied.Elem().Set(table)
	return copied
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
	own, added := choice.options(value)
	for _, o := range append(own, added...) {
		if o.name == choice.Name {
			return o.table.Interface()
		}
	}
	return nil
}

// fields is the key "name" and those of the added options. A choice that can be set takes the copies of these for its
// own, so that no write reaches another struct.
func (c Choice) fields(prefix string, self, parent reflect.Value, tag reflect.StructTag) schema {
	own, added := c.options(parent)
	if self.CanAddr() && added != nil {
		self.Addr().Interface().(*Choice).added = &added
	}
	names := []string{tag.Get("default")}
	for _, o := range slices.Concat(own, added) {
		names = append(names, o.name)
	}
	slices.Sort(names)
	tag += reflect.StructTag(fmt.Sprintf(" oneof:%q", strings.Join(slices.Compact(names), ",")))
	fields := schema{{key: prefix + "name", value: self.Field(0), tag: tag}}
	for _, o := range added {
		for _, field := range fieldsUnder(prefix+o.name+".", o.table.Elem()) {
			field.idle = o.name != c.Name
			fields = append(fields, field)
		}
	}
	return fields
}
