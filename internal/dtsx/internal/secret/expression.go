package secret

import (
	"regexp"
	"strings"
)

var (
	variable = regexp.MustCompile(`@\[([^\]]+)\]|@([\pL_$][\pL\d_:$]*)`)
	// compared matches code that ends by assigning to, or comparing with, a name.
	compared = regexp.MustCompile(`([\w ]+)[\]}]*\s*(?:==?|!=)\s*$`)
)

// Expression withholds the secret parts of the strings in an SSIS expression. With whole set, the
// expression's value is itself a secret. It also returns the variables that give a part of a secret.
func Expression(property, text string, whole bool) (clean string, feeders []string) {
	parts := split(text)
	// The strings are searched as the one text that they would make, with a letter for each piece of code.
	var joined strings.Builder
	starts := make([]int, len(parts))
	for i, part := range parts {
		starts[i] = joined.Len()
		if i%2 == 1 {
			joined.WriteString(text[part[0]:part[1]])
		} else if i > 0 && strings.Trim(text[part[0]:part[1]], "+() \n\t") != "" {
			joined.WriteByte('x')
		}
	}
	starts = append(starts, joined.Len())
	secrets := find(joined.String(), isArguments(property))
	var hidden [][2]int
	for i, part := range parts {
		isString := i%2 == 1
		if isString && part[0] < part[1] && (whole || followsSecretName(text[parts[i-1][0]:parts[i-1][1]])) {
			hidden = append(hidden, part)
			continue
		}
		for len(secrets) > 0 && secrets[0][1] <= starts[i] {
			secrets = secrets[1:]
		}
		feeds := whole
		for j := 0; j < len(secrets) && secrets[j][0] < starts[i+1]; j++ {
			from, to := max(secrets[j][0], starts[i]), min(secrets[j][1], starts[i+1])
			if feeds = true; isString && from < to {
				hidden = append(hidden, [2]int{part[0] + from - starts[i], part[0] + to - starts[i]})
			}
		}
		if feeds && !isString {
			feeders = append(feeders, cited(text[part[0]:part[1]])...)
		}
	}
	return withhold(text, hidden), feeders
}

func followsSecretName(code string) bool {
	code = strings.TrimRight(code, `" `)
	if !strings.HasSuffix(code, "=") {
		return false
	}
	match := compared.FindStringSubmatch(code[max(0, len(code)-100):])
	return match != nil && IsName(match[1])
}

// split cuts an expression into code, at the even places, and the insides of its strings.
func split(text string) (parts [][2]int) {
	start := 0
	for i := 0; i < len(text); i++ {
		switch inString := len(parts)%2 == 1; {
		case inString && text[i] == '\\':
			i++
		case text[i] == '"':
			parts, start = append(parts, [2]int{start, i}), i+1
		}
	}
	return append(parts, [2]int{start, len(text)})
}

// Variables lists the variables that an expression cites, without their namespaces.
func Variables(expression string) (names []string) {
	for i, part := range split(expression) {
		if i%2 == 0 {
			names = append(names, cited(expression[part[0]:part[1]])...)
		}
	}
	return names
}

func cited(code string) (names []string) {
	for _, match := range variable.FindAllStringSubmatch(code, -1) {
		names = append(names, BareName(match[1]+match[2]))
	}
	return names
}

// BareName cuts the namespace off a variable's name.
func BareName(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }
