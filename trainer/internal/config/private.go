package config

// IsPrivate reports whether a model may have learnt from a user's own texts, in its own run or in the one that it starts from.
func (c Config) IsPrivate() bool { return c.Data.TrainsOnOwnFile() || c.Train.InitFrom != "" }
