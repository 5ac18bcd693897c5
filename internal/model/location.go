package model

import "fmt"

// Location is a file, or with Entry a member of an .ispac file.
type Location struct{ Path, Entry string }

func (l Location) String() string {
	if l.Entry == "" {
		return l.Path
	}
	return l.Path + "!" + l.Entry
}

// FileError is something wrong in a file. Line is 0 if it concerns the whole file.
type FileError struct {
	Location Location
	Line     int
	Err      error
}

func (e *FileError) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.Location, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.Location, e.Line, e.Err)
}

func (e *FileError) Unwrap() error { return e.Err }
