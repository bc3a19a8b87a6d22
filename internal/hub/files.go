package hub

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const (
	configFile  = "config.json"
	weightsFile = "model.safetensors"
)

// neededFiles picks the files to read from those that a model has. The optional ones come early, so that a download
// that breaks off never leaves a model that looks whole. Its errors continue a sentence whose subject is the model.
func neededFiles(has func(file string) bool) ([]string, error) {
	files := []string{configFile}
	switch {
	case !has(configFile):
		return nil, errors.New("has no " + configFile + "; name the folder that holds it")
	case !has(weightsFile):
		return files, errors.New("has no " + weightsFile + ". Shards are not read, nor is a pickle, which can run code; " +
			"to convert those in Python, load it with transformers' AutoModel and AutoTokenizer, call " +
			`save_pretrained("FOLDER") on both, with max_shard_size="100GB" for the model, and name that folder`)
	}
	for _, optional := range []string{"tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"} {
		if has(optional) {
			files = append(files, optional)
		}
	}
	switch {
	case has("tokenizer.json"):
		files = append(files, "tokenizer.json")
	case has("vocab.txt"):
		files = append(files, "vocab.txt")
	case has("vocab.json") && has("merges.txt"):
		files = append(files, "vocab.json", "merges.txt")
	default:
		return files, errors.New("has no tokenizer.json, nor vocab.txt, nor vocab.json with merges.txt; " +
			"save its tokenizer in one folder with its weights, and name that folder")
	}
	return append(files, weightsFile), nil
}

// filesIn is neededFiles for a folder.
func filesIn(folder string) ([]string, error) {
	return neededFiles(func(file string) bool {
		_, err := os.Lstat(filepath.Join(folder, file)) // a link that has lost its blob is damaged, and not left out
		return err == nil
	})
}

// checkArchitecture spares the download of another kind's weights. The encoder judges all else, once the files are there.
func checkArchitecture(folder string) error {
	var config struct {
		Type string `json:"model_type"`
	}
	content, _ := os.ReadFile(filepath.Join(folder, configFile))
	if json.Unmarshal(content, &config) != nil || config.Type == "" || config.Type == "bert" || config.Type == "roberta" {
		return nil
	}
	return fmt.Errorf(`it is of the architecture %q, and only "bert" and "roberta" can be run; `+
		"name one of those, such as google-bert/bert-base-uncased or FacebookAI/roberta-base", config.Type)
}
