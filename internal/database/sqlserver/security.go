package sqlserver

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/microsoft/go-mssqldb/msdsn"
)

// encryptionLevels runs from the weakest to the strongest. The first word of each is the driver's.
var encryptionLevels = [][]string{{"disable"}, {"false", "no", "0", "optional"}, {"true", "yes", "1", "mandatory"}, {"strict"}}

func encryptionLevel(word string) int {
	return slices.IndexFunc(encryptionLevels, func(words []string) bool { return oneOf(word, words...) })
}

// addEncryption keeps the strongest level, since two keywords can ask for one.
func (v values) addEncryption(word string) error {
	level := encryptionLevel(word)
	if level < 0 {
		return errors.New("encryption must be true, false, strict or disable")
	}
	v[msdsn.Encrypt] = encryptionLevels[max(level, encryptionLevel(v[msdsn.Encrypt]))][0]
	return nil
}

// encryptByDefault asks for encryption unless the DSN says otherwise.
func (v values) encryptByDefault() { v[msdsn.Encrypt] = cmp.Or(v[msdsn.Encrypt], "true") }

func (v values) settleEncryption(isURL bool) error {
	if !oneOf(v[msdsn.TLSMin], "", "1.0", "1.1", "1.2", "1.3") {
		return errors.New("tlsmin must be 1.0, 1.1, 1.2 or 1.3")
	}
	if v[msdsn.Certificate]+v[msdsn.ServerCertificate]+v[msdsn.HostNameInCertificate] != "" {
		// The driver would not look at the certificate.
		v.encryptByDefault()
	} else if !isURL && v[msdsn.Encrypt] == "false" {
		// Microsoft's clients check no certificate then, and the one that a server makes for itself would fail.
		v[msdsn.TrustServerCertificate] = cmp.Or(v[msdsn.TrustServerCertificate], "true")
	}
	return nil
}

var (
	ourProviders = regexp.MustCompile(`(?i)^(|(sqloledb|sqlncli|msoledbsql)[\d.]*|.*sql server.*|sql native client)$`)
	// encryptingProviders encrypt unless they are told not to.
	encryptingProviders = regexp.MustCompile(`(?i)^msoledbsql(19|[2-9]\d)|driver (1[89]|[2-9]\d) for`)
)

func (v values) settleProvider() error {
	provider := v.take(keyProvider)
	if !ourProviders.MatchString(provider) {
		return fmt.Errorf("the provider %q is not one for SQL Server", provider)
	}
	if encryptingProviders.MatchString(provider) {
		v.encryptByDefault()
	}
	return nil
}

func (v values) settleLogin(password string, windows bool) error {
	switch method := strings.ReplaceAll(v.take(keyAuthentication), " ", ""); {
	case oneOf(method, "SqlPassword"):
		v.encryptByDefault()
	case !oneOf(method, "", "NotSpecified"):
		return errors.New("only SQL Server and Windows logins are supported, and not Microsoft Entra")
	}
	word := v.take(keyIntegrated)
	integrated := oneOf(word, "sspi", "true", "yes")
	switch user := v[msdsn.UserID]; {
	case !integrated && !oneOf(word, "", "false", "no"):
		return errors.New("integrated security must be SSPI, true or false")
	case windows && integrated:
		// The driver goes by the user's name alone.
		v[msdsn.UserID], v[msdsn.Password] = "", ""
	case integrated && !strings.Contains(user, `\`), user == "" && !windows:
		return errors.New(`only Windows can log in as the current account; name a SQL Server login, or a user as DOMAIN\user`)
	case user == "" && word != "":
		return errors.New("it turns integrated security off, and names no user")
	case user != "":
		v[msdsn.Password] = cmp.Or(v[msdsn.Password], password)
	}
	return nil
}
