package hub

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	configFile  = "config.json"
	weightsFile = "model.safetensors"
)

// A lackError is a file that a model needs and does not have.
type lackError struct{ file, advice string }

func (e lackError) Error() string { return "has no " + e.file + e.advice }

// neededFiles picks the files to read from those that a model has. The optional ones come early, so that a download
// that breaks off never leaves a model that looks whole.
func neededFiles(has func(file string) bool) ([]string, error) {
	const convert = "; in Python, load it with transformers' AutoModel and AutoTokenizer, call " +
		`save_pretrained("FOLDER") on both, with max_shard_size="100GB" for the model, and name that folder`
	files := []string{configFile}
	switch {
	case has(weightsFile):
	case has(weightsFile + ".index.json"):
		return files, lackError{weightsFile, ", only weights in several shards" + convert}
	case has("pytorch_model.bin") || has("pytorch_model.bin.index.json"):
		return files, lackError{weightsFile, ", only a pickle, which is never opened since it can run code" + convert}
	default:
		return files, lackError{weightsFile, ", which holds the weights"}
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
		return files, lackError{"tokenizer.json", ", nor vocab.txt, nor vocab.json with merges.txt; " +
			"save its tokenizer in one folder with its weights, and name that folder"}
	}
	return append(files, weightsFile), nil
}

// usableFiles lists the files to read in a folder. Its errors continue a sentence whose subject is the model.
func usableFiles(folder string) ([]string, error) {
	if err := checkArchitecture(folder); err != nil {
		return nil, err
	}
	files, err := neededFiles(func(file string) bool {
		_, err := os.Stat(filepath.Join(folder, file))
		return err == nil
	})
	for _, file := range files {
		if isLFSPointer(filepath.Join(folder, file)) {
			return nil, fmt.Errorf(`has only a git-lfs pointer in place of %s; run "git lfs pull" in its folder`, file)
		}
	}
	return files, err
}

// checkArchitecture spares the download of another kind's weights. A model that names no kind passes, since the user
// can mend a copy of it.
func checkArchitecture(folder string) error {
	path := filepath.Join(folder, configFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return lackError{configFile, "; name the folder that holds it"}
	}
	var config struct {
		Type       string `json:"model_type"`
		Activation string `json:"hidden_act"`
	}
	if err == nil {
		err = json.Unmarshal(content, &config)
	}
	switch {
	case err != nil:
		return fmt.Errorf("has an unreadable %s: %w", path, err)
	case config.Type != "bert" && config.Type != "roberta" && config.Type != "":
		return fmt.Errorf(`is of the architecture %q, and only "bert" and "roberta" can be run; `+
			"name one of those, such as google-bert/bert-base-uncased or FacebookAI/roberta-base", config.Type)
	case config.Activation != "gelu" && config.Activation != "":
		return fmt.Errorf(`has hidden_act %q; choose a model with "gelu"`, config.Activation)
	}
	return nil
}

// isUnigram knows the commonest tokenizer that cannot be run. The encoder names any other, once all files are there.
func isUnigram(folder string) bool {
	var tokenizer struct{ Model struct{ Type string } }
	content, _ := os.ReadFile(filepath.Join(folder, "tokenizer.json"))
	return json.Unmarshal(content, &tokenizer) == nil && tokenizer.Model.Type == "Unigram"
}

// isLFSPointer knows the few lines that git leaves for a large file when it clones without git-lfs.
func isLFSPointer(path string) bool {
	const opening = "version https://git-lfs"
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(opening))))
	return string(start) == opening
}

// verifySnapshot passes over a file that is no link to a blob, as in a copied cache, since it has no hash.
func verifySnapshot(folder string) error {
	files, _ := neededFiles(func(file string) bool {
		_, err := os.Lstat(filepath.Join(folder, file)) // a link that has lost its blob is damaged too
		return err == nil
	})
	for _, file := range files {
		path := filepath.Join(folder, file)
		if blob, _ := os.Readlink(path); hashPattern.MatchString(filepath.Base(blob)) {
			if err := Verify(path, filepath.Base(blob)); err != nil {
				return fmt.Errorf("%s is damaged (it %w)", path, err)
			}
		}
	}
	return nil
}
