package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/ssistune/ssistune/internal/units"
)

// registerYes adds the flag of the commands that make scratch tables on a server.
func (f *jobFlags) registerYes(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.yes, "yes", false, "go ahead, without asking, on a database in FULL recovery or with replication")
}

// consent returns the way to get the user's agreement, or nil if there is nobody to ask.
func (f *jobFlags) consent(cmd *cobra.Command, c *console) func(string) bool {
	in, isFile := cmd.InOrStdin().(*os.File)
	if !f.yes && (c.bar == nil || !isFile || !term.IsTerminal(int(in.Fd()))) {
		return nil
	}
	return func(warning string) bool {
		c.clear()
		if fmt.Fprintln(c.w, units.Printable(warning)); f.yes {
			return true
		}
		fmt.Fprint(c.w, "Go ahead? [y/N] ")
		select {
		case answer := <-readLine(in):
			return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
		case <-cmd.Context().Done():
			return false
		}
	}
}

// readLine reads on a goroutine of its own, since Ctrl-C does not end a read.
func readLine(in io.Reader) <-chan string {
	line := make(chan string, 1)
	go func() {
		text, _ := bufio.NewReader(in).ReadString('\n')
		line <- strings.TrimSpace(text)
	}()
	return line
}
