package checkpoint

import (
	"path/filepath"
	"strings"

	"mathtree/dataset"
)

// WithoutRareWords is the models as an export runs them. It changes only one that an earlier release trained on private texts.
// The weights are shared.
func (m Models) WithoutRareWords() Models {
	return m.each(func(member *Member) {
		if member.Config.IsPrivate() {
			member.Model.Vocabulary = member.Model.Vocabulary.WithoutRareWords()
		}
	})
}

// Anonymous is the models with no path of this machine, and no record of a user's problems. The weights are shared.
func (m Models) Anonymous() Models {
	return m.each(func(member *Member) {
		if member.Config.IsPrivate() {
			member.TrainedOn = nil // whoever knows a problem's wording can search its fingerprint for the numbers
		}
		member.Cut.Members = "" // the digest vouches for parts that are cut anew
		keys, files := &member.Config, member.Config.Data.TrainList()
		for i := range files {
			files[i] = baseName(files[i])
		}
		keys.Data.Train = strings.Join(files, "\n")
		for _, path := range []*string{&keys.Data.Valid, &keys.Data.Test, &keys.Preprocess.VectorsFile, &keys.Train.InitFrom} {
			*path = baseName(*path)
		}
		if source := member.Model.Pretrained; source == nil || strings.HasPrefix(source.Revision, "sha256:") { // not the Hub's
			keys.Encoder.Pretrained.Model = baseName(keys.Encoder.Pretrained.Model)
			if source != nil {
				member.Model.Pretrained = new(*source)
				member.Model.Pretrained.Name = baseName(source.Name)
			}
		}
	})
}

// baseName keeps an unset key empty, and a file apart from a set of its name.
func baseName(path string) string {
	switch name := filepath.Base(path); {
	case path == "" || path == name:
		return path
	case dataset.IsSet(name):
		return "./" + name
	default:
		return name
	}
}

// each changes shallow copies of the members and their models.
func (m Models) each(change func(*Member)) Models {
	changed := Models{Rule: m.Rule}
	for _, member := range m.Members {
		member.Model = new(*member.Model)
		change(&member)
		changed.Members = append(changed.Members, member)
	}
	return changed
}
