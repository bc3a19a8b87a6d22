package settings

import (
	"strings"
	"testing"
)

func TestParseAccepts(t *testing.T) {
	for _, test := range []struct{ name, text, change string }{
		{"table", "[train]\nepochs = 3", "train.epochs = 3"},
		{"dotted key", "train.shuffle = false", "train.shuffle = false"},
		{"inline table", "model = { encoder = { layers = 4 } }", "model.encoder.layers = 4"},
		{"sub-table", "[model.encoder]\nlayers = 1", "model.encoder.layers = 1"},
		{"named string type", "model.decoder = 'sequence'", `model.decoder = "sequence"`},
		{"integer for a float", "train.rate = 1", "train.rate = 1.0"},
		{"BOM and CRLF", "\ufeff[train]\r\nepochs = 3\r\n", "train.epochs = 3"},
		{"CR", "[train] # note\repochs = 3\r", "train.epochs = 3"},
		{"UTF-16", "\xff\xfe" + strings.Join(strings.Split("train.epochs = 3", ""), "\x00") + "\x00", "train.epochs = 3"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var c config
			if err := Parse(&c, "my.toml", test.text); err != nil {
				t.Fatal(err)
			}
			wantChanges(t, c, test.change)
		})
	}
}

func TestParseRefuses(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"train.epoch = 3", `unknown key "train.epoch"; did you mean "train.epochs"?`},
		{"train.EPOCHS = 3", `unknown key "train.EPOCHS"; did you mean "train.epochs"?`},
		{"trian.epochs = 3", `unknown key "trian.epochs"; did you mean "train.epochs"?`},
		{"epochs = 3", `unknown key "epochs"; did you mean "train.epochs"?`},
		{"model.dropuot = 0", `unknown key "model.dropuot"; did you mean "model.dropout"?`},
		{"train.dropout = 0", `unknown key "train.dropout"; did you mean "model.encoder.dropout" or "model.dropout"?`},
		{"model.width = 3", `unknown key "model.width"; [model] has decoder, dropout, [model.encoder]`},
		{"train.a.b = 3", `unknown key "train.a.b"; [train] has epochs, rate, shuffle, device`},
		{`"train.epochs" = 3`, `unknown key "train.epochs"; a dot inside quotes does not name a table, so remove the quotes`},
		{"[trian]", `unknown table "trian"; did you mean "train"?`},
		{"[encoder]", `unknown table "encoder"; did you mean "model.encoder"?`},
		{"[optimizer]", `unknown table "optimizer"; the top level has name, [model], [train]`},

		{`train.epochs = "3"`, `train.epochs must be a whole number, not the string "3"`},
		{`train.epochs = "many"`, `train.epochs must be a whole number, not the string "many"`},
		{"train.epochs = 2.5", "train.epochs must be a whole number, not 2.5"},
		{"train.epochs = 1e3", "train.epochs must be a whole number, not 1000.0"},
		{"train.epochs = [{ a = 1 }]", "train.epochs must be a whole number, not an array"},
		{"[train.epochs]", "train.epochs must be a whole number, not a table"},
		{"train.shuffle = 1", "train.shuffle must be true or false, not 1"},
		{"name = 7", "name must be a string, not 7"},
		{"name = 2019-08-10", "name must be a string, not a date or time"},
		{"model.encoder = 2", "model.encoder is a table, so set one of its keys; [model.encoder] has layers, dropout"},
		{"[[train]]\nepochs = 3", "train is a table, so set one of its keys; [train] has epochs, rate, shuffle, device"},

		{"train.epochs = 0", "train.epochs must be at least 1"},
		{"model.encoder.layers = 5", "model.encoder.layers must be at most 4"},
		{"train.rate = 0", "train.rate must be above 0"},
		{"model.encoder.dropout = 1", "model.encoder.dropout must be below 1"},
		{"model.dropout = nan", "model.dropout must be a finite number, not nan"},
		{"model.dropout = -inf", "model.dropout must be a finite number, not -inf"},
		{"model.decoder = 'Tree'", `model.decoder must be "tree" or "sequence", not "Tree"`},
		{"train.device = 'gpu'", `train.device must be auto, cpu, cuda or cuda:N, not "gpu"`},

		{"name = run", `expected value but found "run" instead; a string needs quotes, and true and false are lower case`},
		{`name = "C:\data"`, `invalid escape in string '\d'; to keep backslashes as they are, use single quotes`},
		{"extends = 'base.toml'", "extends is not allowed here; write out the keys it would bring"},
	} {
		t.Run(test.text, func(t *testing.T) {
			wantError(t, Parse(new(config), "my.toml", "# first line\n"+test.text), "my.toml:2: "+test.want)
		})
	}
}

func TestErrorsGiveTheLine(t *testing.T) {
	// Each text marks the line that is wrong.
	for name, text := range map[string]string{
		"first of two":           "[train]\nrate = 0 #!\nepochs = 0",
		"same name, other table": "[model]\ndropout = 1\n\n[model.encoder]\ndropout = 1 #!",
		"dotted key":             "[model]\nencoder.layers = 1\nencoder.dropout = 1 #!\ndropout = 0",
		"inline table":           "name = ''\nmodel = { encoder = { layers = 0 } } #!\n",
		"long inline table":      "train = {\n  epochs = 1,\n\n  rate = 0, #!\n}",
		"dotted in inline table": "\nmodel = { dropout = 0, encoder.layers = 0 } #!",
		"unknown inline table":   "\n\ntrian = { #!\n  epochs = 1,\n}",
		"unknown header":         "[train]\n\n  [model.encode] #!\nlayers = 1",
		"after a long string":    "name = '''\nepochs = 0\n'''\ntrain.epochs = 0 #!",
		"long string":            "\ntrain.device = '''#!\ngpu\n'''",
		"BOM and CRLF":           "\ufeff[train]\r\n\r\nx=1 #!\r\n",
		"missing value":          "[train]\nepochs = #!\nrate = 1",
		"unclosed string":        "\nname = 'run #!\n[train]",
		"unclosed header":        "\n[train #!\nepochs = 1",
		"no equals sign":         "[train]\n\nepochs #!\nrate = 1",
		"stray character":        "[train]\n\n?epochs = 1 #!\n",
		"control character":      "[train]\n\n\x01 #!\n",
		"not UTF-8":              "[train]\n\n\xd3\xff = 1 #!\n",
		"repeated table":         "[train]\n\n[train] #!\n",
		"repeated key":           "[train]\nepochs = 1\nepochs = 2 #!\n",
		"table, then value":      "train.epochs = 1\ntrain = 2 #!\n",
	} {
		t.Run(name, func(t *testing.T) {
			before, _, _ := strings.Cut(text, "#!")
			want := "my.toml:" + literal(1+strings.Count(before, "\n")) + ": "
			// Without the mark too, since a fault at the very end of a line is easily blamed on the next.
			for _, text := range []string{text, strings.Replace(text, " #!", "", 1)} {
				if err := Parse(new(config), "my.toml", text); err == nil || !strings.HasPrefix(err.Error(), want) {
					t.Errorf("%q: got %v, want it at %s", text, err, want)
				}
			}
		})
	}
}
