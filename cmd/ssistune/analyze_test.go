package main

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"
)

func TestAnalyzeScripts(t *testing.T) {
	sample, err := os.ReadFile(filepath.Join("testdata", "packages", "Load.dtsx"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "analyze"),
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "noscratch": noScratch, "ispac": ispac, "bomb": bomb, "repeat": repeat, "utf16": utf16,
			// sample FILE [OLD NEW]... writes a package that inserts row by row, with some texts replaced.
			"sample": func(ts *testscript.TestScript, _ bool, args []string) {
				put(ts, args[0], []byte(strings.NewReplacer(args[1:]...).Replace(string(sample))))
			},
		},
	})
}

func put(ts *testscript.TestScript, file string, data []byte) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(file)), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(file), data, 0o666))
}

func putArchive(ts *testscript.TestScript, file string, fill func(*zip.Writer)) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	fill(w)
	ts.Check(w.Close())
	put(ts, file, archive.Bytes())
}

// ispac ARCHIVE [ENTRY FILE]... zips some files.
func ispac(ts *testscript.TestScript, _ bool, args []string) {
	putArchive(ts, args[0], func(w *zip.Writer) {
		for pair := range slices.Chunk(args[1:], 2) {
			entry, err := w.Create(pair[0])
			ts.Check(err)
			_, err = entry.Write([]byte(ts.ReadFile(pair[1])))
			ts.Check(err)
		}
	})
}

// bomb ARCHIVE writes one whose entry claims to expand to a terabyte.
func bomb(ts *testscript.TestScript, _ bool, args []string) {
	putArchive(ts, args[0], func(w *zip.Writer) {
		_, err := w.CreateRaw(&zip.FileHeader{Name: "Huge.dtsx", Method: zip.Deflate, UncompressedSize64: 1 << 40})
		ts.Check(err)
	})
}

// repeat FILE N TEXT writes a text N times.
func repeat(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[1])
	ts.Check(err)
	put(ts, args[0], []byte(strings.Repeat(args[2], n)))
}

// utf16 FILE saves a file again as Windows PowerShell would.
func utf16(ts *testscript.TestScript, _ bool, args []string) {
	text := strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")
	data, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	ts.Check(err)
	put(ts, args[0], data)
}
