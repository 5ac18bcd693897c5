package connect

import (
	"regexp"
	"strings"
)

// secretKey is the name of any setting that holds a secret.
const secretKey = `[\w %+.-]*(?:pass(?:word)?\b|pwd|secret|token)[\w %+.-]*`

var (
	urlStart = regexp.MustCompile(`^\s*[A-Za-z][\w+.:-]*://`)
	// schemeless matches a mistyped URL, which has a user or parameters and no "://".
	schemeless = regexp.MustCompile(`^[\w.-]+:([^\\][^@]*@|[^=;]*\?)`)
	// A secret that was not escaped may hold any character, so it lasts until the next thing that looks like a setting.
	secretParameter = regexp.MustCompile(`(?is)([?&;])` + secretKey + `=.*?(?:&(\w[\w %+]*=)|$)`)
	secretSetting   = regexp.MustCompile(`(?is)(^|[;"' ])` + secretKey + `=\s*(?:"(?:[^"]|"")*"|'(?:[^']|'')*'|\{(?:[^}]|\}\})*\}|["'{].*)?.*?(?:;(\s*\w[\w ]*=)|$)`)
)

// Redact returns a DSN without its password, to show or to store. The rest still names the same database, with
// the password taken from the environment. Of a DSN that is not well formed, it drops too much rather than too little.
func Redact(dsn string) string {
	if _, err := SQLitePath(dsn); err == nil {
		return dsn
	}
	start := urlStart.FindString(dsn)
	if start == "" && !schemeless.MatchString(dsn) {
		return dropAll(secretSetting, dsn)
	}
	rest := dsn[len(start):]
	if start == "" {
		rest = dropAll(secretParameter, rest)
	}
	// An @ in a secret parameter is not the one that ends the user's part.
	beforeSecrets := rest
	if at := secretParameter.FindStringIndex(rest); at != nil && !awaitsAt(rest[:at[0]]) {
		beforeSecrets = rest[:at[0]]
	}
	if at := strings.LastIndex(beforeSecrets, "@"); at >= 0 && !plainAuthority.MatchString(rest) {
		user, _, _ := strings.Cut(rest[:at], ":")
		rest = user + rest[at:]
	}
	return start + dropAll(secretParameter, rest)
}

var (
	// plainAuthority matches a host and a numeric port, after which an @ belongs to a parameter.
	plainAuthority = regexp.MustCompile(`^[^:@/?]*:\d+(/[^@?]*)?\?\w[^@]*=[^@]*@[^/?]*$`)
	openPassword   = regexp.MustCompile(`^[^:@/?\[]*:\d*[^\d@/?][^@]*$`)
)

// awaitsAt reports whether the start of a URL ends inside a password.
func awaitsAt(start string) bool { return openPassword.MatchString(start) }

// dropAll removes each match but for its separator and the name of the setting after it.
func dropAll(secret *regexp.Regexp, text string) string {
	if !secret.MatchString(text) {
		return text
	}
	for secret.MatchString(text) {
		text = secret.ReplaceAllString(text, "$1$2")
	}
	return strings.TrimRight(text, "?&; ")
}
