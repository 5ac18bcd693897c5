package suppress

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/usage"
)

const quotingHint = "put each path in single quotes, as in '**/Old*.dtsx'"

// ReadConfig reads a YAML file, in which only the given rule ids may appear.
func ReadConfig(file string, ruleIDs []string) (*Config, error) {
	input, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	r := configReader{file, ruleIDs}
	config := &Config{file: file, folder: foldAbsolute(filepath.Dir(file))}
	for decoder := yaml.NewDecoder(input); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return config, nil
		} else if err != nil {
			return nil, r.syntaxError(err)
		}
		entries, err := r.entries(document.Content[0])
		if err != nil {
			return nil, err
		}
		config.entries = append(config.entries, entries...)
	}
}

// configReader walks the nodes itself, since only they know their lines.
type configReader struct {
	file    string
	ruleIDs []string
}

func (r configReader) errorAt(line int, err error) error {
	return &model.FileError{Location: model.Location{Path: r.file}, Line: line, Err: err}
}

var yamlError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

func (r configReader) syntaxError(err error) error {
	parts := yamlError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	if strings.Contains(parts[2], "UTF-") {
		return r.errorAt(line, fmt.Errorf("not valid YAML: %s; save the file as UTF-8", parts[2]))
	}
	return r.errorAt(line, fmt.Errorf("not valid YAML: %s; indent with spaces, and %s", parts[2], quotingHint))
}

func (r configReader) entries(root *yaml.Node) (entries []*entry, err error) {
	top, err := r.fields(root, "ignore")
	if err != nil {
		return nil, err
	}
	for _, item := range items(top["ignore"]) {
		fields, err := r.fields(item, "rules", "paths", "reason")
		if err != nil {
			return nil, err
		}
		e := &entry{line: item.Line}
		if e.rules, err = r.texts(fields["rules"], r.ruleID); err != nil {
			return nil, err
		}
		if e.patterns, err = r.texts(fields["paths"], pattern); err != nil {
			return nil, err
		}
		if e.rules == nil && e.patterns == nil {
			return nil, r.errorAt(item.Line, errors.New("an entry needs rules, paths or both"))
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// fields returns the values of a mapping by their keys.
func (r configReader) fields(node *yaml.Node, keys ...string) (map[string]*yaml.Node, error) {
	if node.Kind != yaml.MappingNode && !isNull(node) {
		return nil, r.errorAt(node.Line, fmt.Errorf("expected a key and a colon here: %s", strings.Join(keys, " or ")))
	}
	fields := map[string]*yaml.Node{}
	for pair := range slices.Chunk(node.Content, 2) {
		switch key := pair[0]; {
		case !slices.Contains(keys, key.Value):
			return nil, r.errorAt(key.Line, usage.Unknown("key", key.Value, keys))
		case fields[key.Value] != nil:
			return nil, r.errorAt(key.Line, fmt.Errorf("%q is given twice; each entry starts with a dash", key.Value))
		default:
			fields[key.Value] = resolved(pair[1])
		}
	}
	return fields, nil
}

// texts reads one text or a list of them. A list that is there and empty must not come to mean "all".
func (r configReader) texts(node *yaml.Node, parse func(string) (string, error)) (texts []string, err error) {
	if node != nil && len(items(node)) == 0 {
		return nil, r.errorAt(node.Line, errors.New("the list is empty; leave its key out to mean all"))
	}
	for _, item := range items(node) {
		if item.Kind != yaml.ScalarNode || isNull(item) || strings.TrimSpace(item.Value) == "" {
			return nil, r.errorAt(item.Line, errors.New("expected a name here; "+quotingHint))
		}
		text, err := parse(strings.Trim(item.Value, " "))
		if err != nil {
			return nil, r.errorAt(item.Line, err)
		}
		texts = append(texts, text)
	}
	return texts, nil
}

func (r configReader) ruleID(text string) (string, error) {
	if id := strings.ToLower(text); slices.Contains(r.ruleIDs, id) {
		return id, nil
	}
	return "", usage.Unknown("rule", text, r.ruleIDs)
}

func pattern(text string) (string, error) {
	switch {
	case strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }):
		// In double quotes, "Staging\new" holds a line break.
		return "", fmt.Errorf("%q holds an escape; %s", text, quotingHint)
	case !doublestar.ValidatePattern(fold(text)):
		return "", fmt.Errorf("%q has a bracket or brace that is not closed", text)
	}
	return fold(text), nil
}

// items takes a lone value for a list of one.
func items(node *yaml.Node) (list []*yaml.Node) {
	switch {
	case node == nil || isNull(node):
		return nil
	case node.Kind != yaml.SequenceNode:
		return []*yaml.Node{node}
	}
	for _, item := range node.Content {
		list = append(list, resolved(item))
	}
	return list
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }
