package sqlserver

import (
	"fmt"
	"testing"
	"time"

	"github.com/ssistune/ssistune/internal/database/sqlserver/tdstest"
)

func TestDSNs(t *testing.T) {
	for dsn, want := range map[string]string{
		`sqlserver://u:p%40%3B@h:1500?database=d`:                            `h  1500 d u p@;`,
		`SQLServer://CORP%5Cu@h/inst`:                                        `h inst 0  CORP\u env`,
		`sqlserver://h`:                                                      `h  0   `,
		`Data Source=.\inst;Initial Catalog=d;Integrated Security=SSPI;`:     `localhost inst 0 d  `,
		`Server=(local);UID=u;PWD=p;Trusted_Connection=yes`:                  `localhost  0   `,
		`Address=TCP:h, 1500;User ID=u;Password='a;b''c'`:                    `h  1500  u a;b'c`,
		`Data Source=h;User ID=u;Password="a""; b ";Persist Security Info=1`: `h  0  u a"; b `,
		`odbc:Driver={SQL Server};Server=h;UID=u;PWD={a;}}}`:                 `h  0  u a;}`,
		`Server=h;User=u;Column Encryption Setting=Disabled`:                 `h  0  u env`,
	} {
		c := must(parseDSN(dsn, Options{Password: "env"}, true))(t).config
		if got := fmt.Sprintln(c.Host, c.Instance, c.Port, c.Database, c.User, c.Password); got != want+"\n" {
			t.Errorf("%s\n got %q\nwant %q", dsn, got, want)
		}
	}
}

func TestConnectTimeoutLimitsOnlyTheLogin(t *testing.T) {
	s := must(parseDSN("Server=h;UID=u;Connect Timeout=5;Lock Timeout=6;Command Timeout=0", Options{}, false))(t)
	if s.connectTimeout != 5*time.Second || s.config.ConnTimeout != 0 || s.lockTimeout != 6*time.Second || s.queryTimeout != 0 {
		t.Errorf("got %v, %v, %v and %v", s.connectTimeout, s.config.ConnTimeout, s.lockTimeout, s.queryTimeout)
	}
}

func TestPipesOnWindows(t *testing.T) {
	for dsn, want := range map[string]string{
		`Server=lpc:.\i`: `lpc .\i`, `Server=np:h`: "np h", `Server=\\h\pipe\sql\query`: `np \\h\pipe\sql\query`, "Server=h;Network Library=DBNMPNTW": "np h",
	} {
		v, _, err := readDSN(dsn)
		check(t, err)
		if check(t, v.settleServer(true)); v["protocol"]+" "+v["server"] != want {
			t.Errorf("%s gave %v", dsn, v)
		}
	}
}

func TestBadDSNs(t *testing.T) {
	const secret, login = tdstest.Password, "Server=h;UID=u;"
	for dsn, want := range map[string]string{
		"sqlserver://u:" + secret + "/x@h":       "%XX",
		"sqlserver://u:1/" + secret + "@h":       "%XX",
		"sqlserver://u:1?" + secret + "=@h":      "%XX",
		"sqlserver://u:1#" + secret + "@h":       "%XX",
		"sqlserver://u:a@b?" + secret + "=@h":    "%XX",
		"sqlserver://u@h:1433/sales":             "?database=",
		"sqlserver://u@h?encript=true":           `"encript" is not known`,
		"sqlserver://h":                          "only Windows",
		"sqlserver://u@":                         "no server",
		login + "PWD=a;" + secret + "=b":         "after the password",
		login + "PWD='" + secret:                 "not closed",
		login + "Encrypt=maybe":                  "encryption must be",
		login + "tlsmin=1.4":                     "tlsmin",
		login + "Packet Size=70000":              "512 to 32767",
		login + "Connect Timeout=-1":             "seconds",
		login + "Application Intent=read":        "ReadOnly",
		login + "Integrated Security=SSPI":       "only Windows",
		login + "Authentication=ActiveDirectory": "Entra",
		login + "Column Encryption Setting=true": "not supported",
		login + "AttachDbFilename=a.mdf":         "not supported",
		login + "Provider=OraOLEDB.Oracle.1":     "not one for SQL Server",
		`Server=(localdb)\a;UID=u`:               "LocalDB",
		"Server=np:h;UID=u":                      "only on Windows",
		"Server=lpc:h;UID=u":                     "only on Windows",
	} {
		t.Run(want, func(t *testing.T) {
			_, err := parseDSN(dsn, Options{}, false)
			wantError(t, err, want)
		})
	}
}

func TestQuoteTable(t *testing.T) {
	for name, want := range map[string]string{
		"t": "[t]", "dbo.t": "[dbo].[t]", "d..t": "[d]..[t]", "s.d.o.t": "[s].[d].[o].[t]", "a.b.c.d.e": "[a.b.c.d.e]",
		`[a.b]."c""d"`: `[a.b].[c"d]`, "[a]]b]": "[a]]b]", "Order Lines": "[Order Lines]", "t WITH (TABLOCK)": "[t WITH (TABLOCK)]",
		"t]; DROP TABLE u--": "[t]]; DROP TABLE u--]", "t--old": "[t--old]", "[t]--old": "[[t]]--old]", "[a--b]": "[a--b]", "t;": "[t;]", "[t": "[[t]", "t.": "[t.]",
	} {
		if got := (Dialect{}).QuoteTable(name); got != want {
			t.Errorf("%s gave %s, want %s", name, got, want)
		}
	}
}
