//go:build unix

package pgtest

import (
	"errors"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// command runs in dir, out of reach of Ctrl-C. PostgreSQL refuses root, so for root it runs as nobody, who is given dir.
func command(dir, program string, args ...string) (*exec.Cmd, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() != 0 {
		return cmd, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	files, err := os.ReadDir(dir)
	for _, file := range files {
		err = errors.Join(err, os.Lchown(filepath.Join(dir, file.Name()), uid, gid))
	}
	return cmd, errors.Join(err, os.Chown(dir, uid, gid))
}
