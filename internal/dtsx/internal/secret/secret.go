// Package secret finds passwords and keys in the texts of a package, and withholds them.
//
// It errs towards withholding, but leaves alone the SQL that only names a password column.
package secret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
)

var words = []string{
	"password", "passwd", "passphrase", "pwd", "pswd", "secret", "token", "credential",
	"accountkey", "accesskey", "apikey", "privatekey", "sharedkey", "storagekey", "authkey", "sharedaccesssignature",
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// IsName reports whether a variable, property or keyword of this name holds a secret.
func IsName(name string) bool {
	name = separators.Replace(strings.ToLower(name))
	return containsAny(name, words) || strings.HasSuffix(name, "pw") || strings.HasSuffix(name, "pass") && !strings.HasSuffix(name, "bypass")
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

const (
	keyword = `(?:password|passwd|passphrase|pwd|pswd|\bpass|secret|token|(?:account|access|api|private|shared|secret)[ _-]?key|sharedaccesssignature|\bsig)`
	quoted  = `'((?:[^']|'')*)(?:'|$)|"((?:[^"]|"")*)(?:"|$)`
	word    = `(?:` + quoted + `|([^\s"']\S*))`
)

// The secret is the one group of a pattern that took part in the match.
var (
	// SQL that is built as a string doubles the quotes around its own strings.
	assignment  = regexp.MustCompile(`(?i)` + keyword + `(?:\]?(?:\s+n?(?:var)?char\s*\(\w+\))?\s*=|"\s*:)\s*N?(?:''([^'\s,;)][^']*)''|` + quoted + `|\{((?:[^}]|\}\})*)\})`)
	bare        = regexp.MustCompile(`(?i)` + keyword + `[ \t]*=[ \t]*([^;\s][^;\n]*)`)
	sqlPassword = regexp.MustCompile(`(?i)identified\s+by\s+` + word + `|\b(?:user|role)\b[^;']*\bpassword\s+'((?:[^']|'')*)`)
	option      = regexp.MustCompile(`(?i)(?:^|\s)(?:--?|/)[\w-]*(?:` + keyword + `|pw)[\s:]+` + word)
	element     = regexp.MustCompile(`(?i)<\w*` + keyword + `>([^<]+)|authorization"?:\s*"?([^"'\n]+)`)
	positional  = regexp.MustCompile(`(?i)openrowset\s*\([^)]*?';\s*'[^']*'\s*;\s*'((?:[^']|'')*)|sp_add(?:linkedsrvlogin(?:\s*[^,@]+,){4}|login\s*[^,@]+,)\s*N?'((?:[^']|'')*)`)
	userInfo    = regexp.MustCompile(`://[^\s/:@]*:([^\s/]+)@`)
	shortOption = regexp.MustCompile(`(?:^|\s)[-/]P\s*` + word + `|(?:^|\s)-p\s*` + word + `|(?:^|\s)(?:-u|--user)\s+["']?[^\s:]+:([^\s"']+)|(?i:/user:)\S+\s+([^\s/]\S*)`)

	statement = regexp.MustCompile(`(?i)\b(?:select|update|merge|delete|exec|execute|declare|insert)\s`)

	// Patterns are slow, so they run only on texts that have one of these.
	hints        = []string{"passw", "passp", "pass=", "pass =", "pass:", `pass"`, "pass>", "-pass", "/pass", "pw", "psw", "secret", "token", "sig=", "signature", "identified", "authorization"}
	keyHints     = []string{"accountkey", "accesskey", "access key", "access_key", "apikey", "api_key", "api-key", "api key", "privatekey", "private_key", "sharedkey"}
	commandHints = []string{" -u", " --user", " /u", "sqlcmd", "osql", "bcp ", "mysql", "7z", "curl "}
)

// find returns the ranges of a text that are secret, in order and apart.
func find(text string, isCommand bool) (found [][2]int) {
	if !strings.ContainsAny(text, "=:/->' ") {
		return nil
	}
	add := func(pattern *regexp.Regexp, keep func(start, valueStart int) bool) {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			for group := range slices.Chunk(match[2:], 2) {
				if group[0] < group[1] && (keep == nil || keep(match[0], group[0])) {
					found = append(found, [2]int(group))
				}
			}
		}
	}
	lower := strings.ToLower(text)
	if containsAny(lower, hints) || containsAny(lower, keyHints) {
		for _, pattern := range []*regexp.Regexp{assignment, sqlPassword, option, element} {
			add(pattern, nil)
		}
		add(bare, bareValueTest(text))
	}
	if strings.Contains(lower, "openrowset") || strings.Contains(lower, "sp_addl") {
		add(positional, nil)
	}
	if strings.Contains(text, "://") {
		add(userInfo, nil)
	}
	if isCommand || strings.HasPrefix(lower, "-u") || containsAny(lower, commandHints) {
		add(shortOption, nil)
	}
	return merge(found)
}

// bareValueTest tells a password from a column: in SQL, only one in a string or a comment is a password.
func bareValueTest(text string) func(start, valueStart int) bool {
	const longestComment = 200
	isSQL := statement.MatchString(text)
	quotes, counted := 0, 0
	return func(start, valueStart int) bool {
		quotes, counted = quotes+strings.Count(text[counted:start], "'"), start
		if value := text[valueStart:]; strings.ContainsAny(value[:1], `'"`) || strings.HasPrefix(value, "N'") {
			return false
		}
		before := strings.TrimRight(text[:start], " ")
		line := before[max(0, len(before)-longestComment):]
		line = line[strings.LastIndexByte(line, '\n')+1:]
		return !isSQL || quotes%2 == 1 || strings.HasSuffix(before, ";") || strings.Contains(line, "--") || strings.Contains(line, "/*")
	}
}

func merge(ranges [][2]int) (merged [][2]int) {
	slices.SortFunc(ranges, func(a, b [2]int) int { return a[0] - b[0] })
	for _, r := range ranges {
		if last := len(merged) - 1; last >= 0 && r[0] <= merged[last][1] {
			merged[last][1] = max(merged[last][1], r[1])
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func withhold(text string, ranges [][2]int) string {
	if len(ranges) == 0 {
		return text
	}
	var clean strings.Builder
	kept := 0
	for _, r := range ranges {
		clean.WriteString(text[kept:r[0]] + model.Withheld)
		kept = r[1]
	}
	return clean.String() + text[kept:]
}

// Value withholds the secrets in the value of a named property: all of it, if the name is that of a secret.
func Value(name, text string) string {
	if text == "" || strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		return text
	}
	if IsName(name) {
		return model.Withheld
	}
	return withhold(text, find(text, isArguments(name)))
}

func isArguments(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "argument") || strings.HasSuffix(name, "args")
}
