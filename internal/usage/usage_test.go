package usage

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestAMarkSurvivesWrappingAndChangesNothingElse(t *testing.T) {
	marked := errors.Join(fmt.Errorf("--to: %w", Mark(io.EOF)))
	if !Is(marked) || !errors.Is(marked, io.EOF) || marked.Error() != "--to: EOF" {
		t.Errorf("%v lost its mark, its cause or its text", marked)
	}
	if Is(io.EOF) || Is(nil) || Mark(nil) != nil {
		t.Error("what was not marked counts as a mistake")
	}
}

func TestUnknownListsTheNearNamesOrAll(t *testing.T) {
	known := []string{"DefaultBufferSize", "DefaultBufferMaxRows", "EngineThreads", "FastLoad"}
	const all = "choose from DefaultBufferSize, DefaultBufferMaxRows, EngineThreads, FastLoad"
	for name, hint := range map[string]string{
		"enginetreads": "did you mean EngineThreads?",
		"threads":      "did you mean EngineThreads?",
		"buffer":       "did you mean DefaultBufferSize or DefaultBufferMaxRows?",
		"Colour":       all,
		"":             all,
	} {
		want := fmt.Sprintf("unknown knob %q; %s", name, hint)
		if err := Unknown("knob", name, known); err.Error() != want || !Is(err) {
			t.Errorf("got %v, want the mistake %s", err, want)
		}
	}
}
