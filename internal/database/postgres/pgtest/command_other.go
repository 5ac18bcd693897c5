//go:build !unix

package pgtest

import "os/exec"

func command(string, string, ...string) (*exec.Cmd, error) { return nil, ErrMissing }
