package dtsx

import (
	"errors"
	"slices"

	"github.com/ssistune/ssistune/internal/model"
)

// Source returns the text at a location, given the bytes of the file at its path. Nothing in it is withheld.
func Source(location model.Location, data []byte) (string, error) {
	f := inMemory(model.Location{Path: location.Path}, data)
	if location.Entry != "" {
		a, fault := openArchive(f)
		if fault != nil {
			return "", fault
		}
		i := slices.IndexFunc(a.files, func(member file) bool { return member.location == location })
		if i < 0 {
			return "", &model.FileError{Location: location, Err: errors.New("there is no such entry")}
		}
		f = a.files[i]
	}
	data, err := f.load()
	if err == nil {
		data, err = encodingOf(data).NewDecoder().Bytes(data)
	}
	return string(data), err
}
