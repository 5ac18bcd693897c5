package sqlserver

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/microsoft/go-mssqldb/msdsn"

	"github.com/ssistune/ssistune/internal/keywords"
)

// Keys of ours, beside the driver's.
const (
	keyIntegrated     = "integrated security"
	keyProvider       = "provider"
	keyAuthentication = "authentication"
	keyLockTimeout    = "lock timeout"
	keyQueryTimeout   = "query timeout"
	// keyHarmless stands for settings that change neither where rows go, nor how safely, nor what they hold.
	keyHarmless = "harmless"
	// keyOnlyOff stands for features that we lack, which may be named only to turn them off.
	keyOnlyOff = "only off"
)

// spellings lists the keywords of each key, in lower case and without spaces.
var spellings = map[string]string{
	msdsn.Server:                 "server datasource address addr networkaddress",
	msdsn.Port:                   "port",
	msdsn.Protocol:               "protocol networklibrary network net",
	msdsn.Pipe:                   "pipe",
	msdsn.Database:               "database initialcatalog",
	msdsn.UserID:                 "userid uid user",
	msdsn.Password:               "password pwd",
	msdsn.Encrypt:                "encrypt useencryptionfordata",
	msdsn.TrustServerCertificate: "trustservercertificate",
	msdsn.Certificate:            "certificate",
	msdsn.ServerCertificate:      "servercertificate",
	msdsn.HostNameInCertificate:  "hostnameincertificate",
	msdsn.TLSMin:                 "tlsmin",
	msdsn.PacketSize:             "packetsize",
	msdsn.DialTimeout:            "connecttimeout connect_timeout connectiontimeout timeout logintimeout dialtimeout",
	msdsn.KeepAlive:              "keepalive",
	msdsn.AppName:                "applicationname appname app",
	msdsn.WorkstationID:          "workstationid wsid",
	msdsn.ApplicationIntent:      "applicationintent",
	msdsn.FailoverPartner:        "failoverpartner failover_partner",
	msdsn.FailOverPort:           "failoverport",
	msdsn.FailoverPartnerSpn:     "failoverpartnerspn",
	msdsn.ServerSpn:              "serverspn",
	msdsn.MultiSubnetFailover:    "multisubnetfailover",
	msdsn.EpaEnabled:             "epaenabled",
	keyIntegrated:                "integratedsecurity trusted_connection",
	keyProvider:                  "provider driver",
	keyAuthentication:            "authentication fedauth",
	keyLockTimeout:               "locktimeout lock_timeout",
	keyQueryTimeout:              "querytimeout query_timeout commandtimeout generaltimeout",
	keyHarmless: "persistsecurityinfo autotranslate marsconnection mars_connection multipleactiveresultsets pooling " +
		"minpoolsize maxpoolsize connectionlifetime loadbalancetimeout poolblockingperiod enlist oledbservices " +
		"useprocedureforprepare tagwithcolumncollationwhenpossible datatypecompatibility typesystemversion " +
		"connectretrycount connectretryinterval transparentnetworkipresolution asynchronousprocessing disableretry",
	keyOnlyOff: "columnencryptionsetting columnencryption userinstance replication contextconnection attachdbfilename " +
		"initialfilename extendedproperties accesstoken currentlanguage language",
}

func keyOf(keyword string) string {
	word := " " + strings.ToLower(strings.ReplaceAll(keyword, " ", "")) + " "
	for key, words := range spellings {
		if strings.Contains(" "+words+" ", word) {
			return key
		}
	}
	return ""
}

// values holds the settings of a DSN by key.
type values map[string]string

func readDSN(dsn string) (v values, isURL bool, err error) {
	const scheme = "sqlserver://"
	var pairs keywords.List
	var complete bool
	v = values{}
	if isURL = strings.HasPrefix(strings.ToLower(dsn), scheme); isURL {
		pairs, err = v.readURL(dsn)
	} else if pairs, complete = keywords.Parse(strings.TrimPrefix(dsn, "odbc:")); !complete {
		err = errors.New("a quote is not closed")
	}
	afterPassword := false
	for i := 0; err == nil && i < len(pairs); i++ {
		err = v.add(pairs[i], afterPassword)
		afterPassword = afterPassword || keyOf(pairs[i].Keyword) == msdsn.Password
	}
	return v, isURL, err
}

func (v values) add(pair keywords.Pair, afterPassword bool) error {
	switch key := keyOf(pair.Keyword); key {
	case "":
		if afterPassword {
			// It may be the rest of the password.
			return errors.New("a setting after the password is not known; a password with ; in it needs quotes")
		}
		return fmt.Errorf("the setting %q is not known", pair.Keyword)
	case keyOnlyOff:
		if !oneOf(pair.Value, "", "false", "no", "0", "disabled", "us_english", "english") {
			return fmt.Errorf("the setting %q is not supported", pair.Keyword)
		}
	case msdsn.Encrypt:
		return v.addEncryption(pair.Value)
	default:
		v[key] = pair.Value
	}
	return nil
}

// errURL shows no part of the URL, since a password that was not escaped can end up in any.
var errURL = errors.New("the URL is not of the form sqlserver://USER:PASSWORD@HOST:PORT/INSTANCE?database=NAME; " +
	"write any of @ : / ? # % & in a name or a password as %XX, or set SSISTUNE_PASSWORD")

func (v values) readURL(dsn string) (pairs keywords.List, err error) {
	u, err := url.Parse(dsn)
	if err != nil || strings.Contains(dsn, "#") || strings.Contains(u.Path+u.RawQuery, "@") {
		return nil, errURL
	}
	v[msdsn.Server], v[msdsn.Port], v[msdsn.UserID] = u.Hostname(), u.Port(), u.User.Username()
	v[msdsn.Password], _ = u.User.Password()
	if instance := strings.Trim(u.Path, "/"); instance != "" {
		if u.Port() != "" {
			// The driver would ignore it, and a user who meant a database would load into another.
			return nil, errors.New("the path of the URL is an instance, which cannot go with a port; name a database as ?database=NAME")
		}
		v[msdsn.Server] += `\` + instance
	}
	for field := range strings.FieldsFuncSeq(u.RawQuery, func(r rune) bool { return r == '&' }) {
		keyword, value, _ := strings.Cut(field, "=")
		keyword, keywordErr := url.QueryUnescape(keyword)
		value, valueErr := url.QueryUnescape(value)
		if keywordErr != nil || valueErr != nil {
			return nil, errURL
		}
		pairs = append(pairs, keywords.Pair{Keyword: keyword, Value: value})
	}
	return pairs, nil
}

func oneOf(value string, words ...string) bool {
	for _, word := range words {
		if strings.EqualFold(value, word) {
			return true
		}
	}
	return false
}
