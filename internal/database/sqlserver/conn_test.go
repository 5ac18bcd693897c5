package sqlserver

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ssistune/ssistune/internal/database/sqlserver/tdstest"
)

func connectionString(server *tdstest.Server, more string) string {
	return fmt.Sprintf("Data Source=tcp:%s;User ID=%s;%s;Password='%s'", strings.Replace(server.Address, ":", ",", 1), tdstest.User, more, tdstest.Password)
}

func TestEncryptionIsNeverWeakerThanAsked(t *testing.T) {
	const trust = ";Trust Server Certificate=True"
	for _, c := range []struct {
		offered   tdstest.Encryption
		settings  string
		encrypted bool
		why       string
	}{
		{tdstest.OnRequest, "Provider=SQLNCLI11.1;Auto Translate=False", false, ""},
		{tdstest.OnRequest, "Encrypt=False", false, ""},
		{tdstest.OnRequest, "Use Encryption for Data=True" + trust, true, ""},
		{tdstest.OnRequest, "Use Encryption for Data=Mandatory;Encrypt=no" + trust, true, ""},
		{tdstest.OnRequest, "Provider=MSOLEDBSQL19.1" + trust, true, ""},
		{tdstest.OnRequest, "Driver={ODBC Driver 18 for SQL Server}" + trust, true, ""},
		{tdstest.OnRequest, "Certificate=OURS", true, ""},
		{tdstest.OnRequest, "Server Certificate=OURS", true, ""},
		{tdstest.Strict, "Encrypt=Strict;Certificate=OURS", true, ""},
		{tdstest.OnRequest, "Use Encryption for Data=True", false, "certificate=FILE.pem"},
		{tdstest.OnRequest, "Certificate=OTHER", false, "certificate"},
		{tdstest.OnRequest, "Certificate=OURS;Host Name In Certificate=other.invalid", false, "other.invalid"},
		{tdstest.Strict, "Encrypt=Strict" + trust, false, "certificate"},
		{tdstest.OnRequest, "Packet Size=512", false, "4096 or more"},
		{tdstest.Never, "Encrypt=True" + trust, false, "does not support encryption"},
	} {
		t.Run(c.settings, func(t *testing.T) {
			server, other := tdstest.Start(t, tdstest.Config{Encryption: c.offered}), tdstest.Start(t, tdstest.Config{})
			settings := strings.NewReplacer("OURS", server.CertificateFile, "OTHER", other.CertificateFile).Replace(c.settings)
			err := open(t, connectionString(server, settings)).Exec(t.Context(), "PRINT 1")
			if c.why != "" {
				if wantError(t, err, "cannot connect", c.why); len(server.Logins()) > 0 {
					t.Error("the password was sent")
				}
			} else if check(t, err); server.Logins()[0].Encrypted != c.encrypted {
				t.Errorf("encrypted is not %v", c.encrypted)
			}
		})
	}
}

func TestPacketSizeOnTheWire(t *testing.T) {
	for _, c := range []struct {
		settings     string
		option, want int
	}{
		{"", 0, 4096}, {"Packet Size=0", 0, 4096}, {"Packet Size=2048", 0, 2048}, {"Packet Size=512", 32767, 32767},
		{"Encrypt=true;TrustServerCertificate=true", 32767, 16383},
	} {
		server := tdstest.Start(t, tdstest.Config{})
		server.Create("t", "c int")
		db := must(New(connectionString(server, c.settings), Options{PacketSize: c.option}))(t)
		check(t, load(t, db, into("t"), vectorOf(t, "I4", slices.Repeat([]string{"1"}, 10_000)...)))
		told, sent := must(db.PacketSize(t.Context()))(t), server.Requests("ROWS$")[0].LargestPacket
		if check(t, db.Close()); told != c.want || sent != c.want {
			t.Errorf("%+v: told %d, sent %d", c, told, sent)
		}
	}
}

func TestLogins(t *testing.T) {
	server := tdstest.Start(t, tdstest.Config{})
	try := func(user, password string) error {
		db := must(New("sqlserver://"+user+"@"+server.Address+"?database=a%3Bb%7D&ApplicationIntent=readonly", Options{Password: password}))(t)
		defer db.Close()
		return db.Exec(t.Context(), "PRINT 1")
	}
	check(t, try(tdstest.User, tdstest.Password))
	want := tdstest.Login{User: tdstest.User, Password: tdstest.Password, Database: "a;b}", Application: "ssistune", PacketSize: 4096, ReadOnly: true}
	if got := server.Logins()[0]; got != want {
		t.Errorf("got %+v", got)
	}
	wantError(t, try(tdstest.User+":"+tdstest.Password+"x", tdstest.Password), "Login failed", "18456")
	wantError(t, try(tdstest.User, ""), "Login failed", "SSISTUNE_PASSWORD")
	if n := len(server.Logins()); n != 3 {
		t.Errorf("%d logins, want 3: more could lock the account", n)
	}
	server.Kill()
	wantError(t, try(tdstest.User, tdstest.Password), "cannot connect to SQL Server 127.0.0.1,", "refused")
}

func TestAHostThatSaysNothing(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	db := open(t, "sqlserver://u:"+tdstest.Password+"@"+listener.Addr().String())
	db.settings.connectTimeout = 20 * time.Millisecond
	wantError(t, db.Exec(t.Context(), "PRINT 1"), "no answer within", "Connect Timeout")
}

func TestAStatementIsNotSentAgain(t *testing.T) {
	server, db := start(t)
	check(t, db.Exec(t.Context(), "PRINT 1"))
	server.Answer("UPDATE", tdstest.Reply{Drop: true})
	wantError(t, db.Exec(t.Context(), "UPDATE t SET c += 1"), "connection was lost")
	check(t, db.Exec(t.Context(), "PRINT 2"))
	wantStatements(t, server, "PRINT|UPDATE", "PRINT 1", "UPDATE t SET c += 1", "PRINT 2")
}

func TestASessionOutlivesAnError(t *testing.T) {
	server, db := start(t)
	server.Answer("names", tdstest.Reply{Columns: "name nvarchar(9)", Rows: [][]any{{"a"}, {"Ж"}}})
	s := must(db.Session(t.Context()))(t)
	defer s.Close()
	wantError(t, s.Exec(t.Context(), "SELECT * FROM missing"), "Invalid object name")
	if got := must(s.Texts(t.Context(), "SELECT name FROM names"))(t); !slices.Equal(got, []string{"a", "Ж"}) || len(server.Logins()) != 1 {
		t.Errorf("got %q after %d logins", got, len(server.Logins()))
	}
}
