package result

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxBytes is some hundred times the result of a long tune.
const maxBytes = 256 << 20

// Read decodes a result that this release or an earlier one wrote.
func Read(r io.Reader) (*Result, error) {
	// Windows PowerShell redirects standard output as UTF-16.
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", maxBytes>>20)
	}
	// The version is read first, since a later one may give a field another shape.
	var head struct {
		Version int `json:"schema_version"`
	}
	switch err := json.Unmarshal(data, &head); {
	case err != nil:
		return nil, locate(data, err)
	case head.Version < 1:
		return nil, errors.New("it has no schema_version, so it is not a result of ssistune")
	case head.Version > SchemaVersion:
		return nil, fmt.Errorf("it has schema_version %d, which needs a later release of ssistune", head.Version)
	}
	var result Result
	if err := json.Unmarshal(data, &result); err != nil {
		return nil, locate(data, err)
	}
	return &result, nil
}

func locate(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n")) }
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: not valid JSON: %w", line(e.Offset), err)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %q cannot be a JSON %s", line(e.Offset), e.Field, e.Value)
	}
	return err
}
