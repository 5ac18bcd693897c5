package sqlserver

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/microsoft/go-mssqldb/msdsn"
)

const onWindows = runtime.GOOS == "windows"

// settings are what a DSN comes to.
type settings struct {
	config msdsn.Config
	// server is how messages name it.
	server string
	// A time-out of zero is none.
	connectTimeout, lockTimeout, queryTimeout time.Duration
}

func parseDSN(dsn string, options Options, windows bool) (s settings, err error) {
	v, isURL, err := readDSN(dsn)
	if err != nil {
		return s, err
	}
	err = cmp.Or(v.settleProvider(), v.settleServer(windows), v.settleLogin(options.Password, windows),
		v.settleEncryption(isURL), v.settlePacketSize(options.PacketSize), v.settleIntent(),
		// As the driver's "connection timeout", this would limit every later read and write.
		v.takeSeconds(msdsn.DialTimeout, 15*time.Second, &s.connectTimeout),
		v.takeSeconds(keyLockTimeout, 30*time.Second, &s.lockTimeout),
		v.takeSeconds(keyQueryTimeout, 10*time.Minute, &s.queryTimeout))
	if err != nil {
		return s, err
	}
	if s.server = v[msdsn.Server]; v[msdsn.Port] != "" {
		s.server += "," + v[msdsn.Port]
	}
	v[msdsn.AppName] = cmp.Or(v[msdsn.AppName], "ssistune")
	password := v.take(msdsn.Password)
	if s.config, err = msdsn.Parse(v.forDriver()); err != nil {
		return s, err
	}
	s.config.Password, s.config.DisableRetry, s.config.DialTimeout = password, true, -1
	return s, nil
}

// forDriver uses the one syntax in which the driver takes any value as it is.
func (v values) forDriver() string {
	text := "odbc:"
	for key, value := range v {
		if value != "" && key != keyHarmless {
			text += key + "={" + strings.ReplaceAll(value, "}", "}}") + "};"
		}
	}
	return text
}

func (v values) take(key string) string {
	defer delete(v, key)
	return v[key]
}

func (v values) takeSeconds(key string, usual time.Duration, into *time.Duration) error {
	*into = usual
	if text := v.take(key); text != "" {
		// The server takes milliseconds in 31 bits.
		seconds, err := strconv.ParseUint(text, 10, 21)
		if err != nil {
			return errors.New("a time-out is a whole number of seconds, up to 2,000,000, or 0 for none")
		}
		*into = time.Duration(seconds) * time.Second
	}
	return nil
}

var protocolNames = map[string]string{"tcp": "tcp", "dbmssocn": "tcp", "np": "np", "dbnmpntw": "np", "lpc": "lpc", "dbmslpcn": "lpc"}

func (v values) settleServer(windows bool) error {
	server, protocol := strings.TrimSpace(v[msdsn.Server]), strings.ToLower(v[msdsn.Protocol])
	if prefix, rest, found := strings.Cut(server, ":"); found && oneOf(prefix, "tcp", "np", "lpc", "admin") {
		protocol, server = strings.ToLower(prefix), strings.TrimSpace(rest)
	} else if strings.HasPrefix(server, `\\`) {
		protocol = "np"
	}
	if host, port, found := strings.Cut(server, ","); found {
		server, v[msdsn.Port] = strings.TrimSpace(host), strings.TrimSpace(port)
	}
	v[msdsn.Server], v[msdsn.Protocol] = server, protocolNames[protocol]
	switch {
	case server == "":
		return errors.New("it names no server")
	case strings.HasPrefix(strings.ToLower(server), "(localdb)"):
		return errors.New(`LocalDB names are not supported; give the pipe that "sqllocaldb info" shows`)
	case protocol != "" && protocolNames[protocol] == "":
		return errors.New("the protocol must be tcp, np or lpc")
	case protocol != "" && protocolNames[protocol] != "tcp" && !windows:
		return errors.New("named pipes (np:) and shared memory (lpc:) work only on Windows")
	}
	return nil
}

func (v values) settlePacketSize(override int) error {
	text := v.take(msdsn.PacketSize)
	if override != 0 {
		text = strconv.Itoa(override)
	}
	// To OLE DB zero is the default, and to the driver 512.
	if text == "" || text == "0" {
		return nil
	}
	size, err := strconv.Atoi(text)
	if err != nil || size < leastPacketSize || size > mostPacketSize {
		return fmt.Errorf("the packet size must be from %d to %d bytes", leastPacketSize, mostPacketSize)
	}
	v[msdsn.PacketSize] = strconv.Itoa(size)
	return nil
}

// settleIntent respells the intent, since the driver ignores all but one letter case.
func (v values) settleIntent() error {
	switch intent := v.take(msdsn.ApplicationIntent); {
	case oneOf(intent, "ReadOnly"):
		v[msdsn.ApplicationIntent] = "ReadOnly"
	case !oneOf(intent, "", "ReadWrite"):
		return errors.New("the application intent must be ReadOnly or ReadWrite")
	}
	return nil
}
