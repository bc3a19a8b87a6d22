package settings

import (
	"errors"
	"reflect"
	"strings"
	"testing"
)

type (
	kettle struct {
		Litres int `toml:"litres" default:"2" min:"1"`
	}
	kitchen struct {
		Choice `default:"fire"`
		Watts  int    `toml:"watts"`
		Kettle kettle `toml:"kettle"`
	}
)

func register(t *testing.T, name string, table any) error {
	t.Cleanup(func() { clear(registered) })
	return Register(kitchen{}, name, table)
}

func TestARegisteredTable(t *testing.T) {
	var plain, idle kitchen
	if err := errors.Join(setDefaults(&plain), setDefaults(&idle)); err != nil {
		t.Fatal(err)
	}
	unregistered := Format(plain)
	if err := errors.Join(register(t, "urn", kettle{}), setDefaults(&plain), load(&idle, "", []string{"urn.litres=9"})); err != nil {
		t.Fatal(err)
	}
	if Format(idle) != unregistered || Diff(plain, idle) != nil || Chosen(idle) != nil {
		t.Errorf("a table that is not chosen shows in %v, or in\n%s", Diff(plain, idle), Format(idle))
	}

	chosen, parsed := idle, kitchen{}
	if err := Override(&chosen, []string{"urn.litres=7", "name=urn"}); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(Parse(&parsed, "text", Format(chosen)), Override(&idle, []string{"name=urn"})); err != nil {
		t.Fatal(err)
	}
	if got := *Chosen(parsed).(*kettle); got.Litres != 7 {
		t.Errorf("the table comes back as %v from\n%s", got, Format(chosen))
	}
	if got, want := Diff(idle, chosen), []Difference{{"urn.litres", "9", "7"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("a copy differs from its original by %v, want %v", got, want)
	}

	for override, want := range map[string]string{
		"urn.litres=0": "urn.litres must be at least 1",
		"urn.liters=3": `did you mean "urn.litres"?`,
		"name=pot":     `name must be "fire", "kettle" or "urn", not "pot"`,
	} {
		if err := Override(&chosen, []string{override}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", override, err, want)
		}
	}
}

func TestBadRegistrations(t *testing.T) {
	if err := register(t, "urn", &kettle{}); err != nil {
		t.Fatal(err)
	}
	type (
		untagged struct{ Litres int }
		listed   struct {
			Cups []int `toml:"cups"`
		}
		noDefault struct {
			Cups int `toml:"cups" min:"1"`
		}
		badLimit struct {
			Cups int `toml:"cups" max:"many"`
		}
		withOption struct {
			Cups int `toml:"cups,omitempty"`
		}
	)
	for _, c := range []struct {
		name  string
		table any
		want  string
	}{
		{"urn", kettle{}, "is taken"},
		{"kettle", kettle{}, "is taken"},
		{"fire", kettle{}, "is taken"},
		{"watts", kettle{}, "is taken"},
		{"my.pot", kettle{}, "must start with a small letter"},
		{"pot", nil, "must be a struct"},
		{"pot", (*kettle)(nil), "must be a struct"},
		{"pot", untagged{}, "untagged.Litres has no toml tag"},
		{"pot", listed{}, "listed.Cups cannot be a []int"},
		{"pot", noDefault{}, "cups must be at least 1; give it a default tag"},
		{"pot", badLimit{}, "the max tag of cups"},
		{"pot", withOption{}, "must be a plain name"},
	} {
		if err := register(t, c.name, c.table); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s as %T gives %v, want %s", c.name, c.table, err, c.want)
		}
	}
	if got := strings.Join(Choices(kitchen{}), " "); got != "fire kettle urn" {
		t.Errorf("the choices are now %s", got)
	}
}
