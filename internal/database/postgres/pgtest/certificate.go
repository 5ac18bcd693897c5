package pgtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"
)

// CertificateFile returns the server's certificate, which is for 127.0.0.1 and signed by itself.
func (s *Server) CertificateFile() string { return filepath.Join(s.dir, "server.crt") }

func (s *Server) writeCertificate() error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	template.Subject.CommonName = "pgtest"
	certificate, signing := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, encoding := x509.MarshalPKCS8PrivateKey(key)
	write := func(path, kind string, data []byte) error {
		return os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}), 0o600)
	}
	return errors.Join(signing, encoding,
		write(s.CertificateFile(), "CERTIFICATE", certificate), write(filepath.Join(s.dir, "server.key"), "PRIVATE KEY", private))
}
