package settings

import "testing"

func TestOverrideAccepts(t *testing.T) {
	for override, change := range map[string]string{
		"train.epochs=3":       "train.epochs = 3",
		"train.epochs = 1_000": "train.epochs = 1000",
		"train.rate=2":         "train.rate = 2.0",
		"train.rate=.5":        "train.rate = 0.5",
		"train.shuffle=false":  "train.shuffle = false",
		"train.device=cuda:0":  `train.device = "cuda:0"`,
		`train.device="cpu"`:   `train.device = "cpu"`,
		"name=1.50":            `name = "1.50"`,
		"name=true":            `name = "true"`,
		`name=C:\a=b #1`:       `name = "C:\\a=b #1"`,
	} {
		t.Run(override, func(t *testing.T) {
			var c config
			if err := load(&c, "", []string{override}); err != nil {
				t.Fatal(err)
			}
			wantChanges(t, c, change)
		})
	}
}

func TestOverrideRefuses(t *testing.T) {
	for override, want := range map[string]string{
		"train.epochs=0":        "train.epochs must be at least 1",
		"train.epochs":          "an override must look like key=value",
		"=3":                    "an override must look like key=value",
		"train.epochs=":         `train.epochs must be a whole number, not ""`,
		"train.epochs=3\nx = 1": `train.epochs must be a whole number, not "3\nx = 1"`,
		"train.rate=inf":        "train.rate must be a finite number, not inf",
		"train.shuffle=True":    `train.shuffle must be true or false, not "True"`,
		"name='run":             "name has a badly quoted value; close the quotes or leave them out",
		"name=\xff":             `name must be UTF-8 text, not "\xff"`,
		"epochs=3":              `unknown key "epochs"; did you mean "train.epochs"?`,
		"model=tree":            "model is a table, so set one of its keys; [model] has decoder, dropout, [model.encoder]",
	} {
		t.Run(override, func(t *testing.T) {
			wantError(t, load(new(config), "", []string{override}), "--set "+override+": "+want)
		})
	}
}
