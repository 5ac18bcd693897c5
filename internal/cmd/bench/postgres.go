//go:build linux

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/ssistune/ssistune/internal/database/postgres/pgtest"
)

// loadCommand is one way to fill the table lineitem.
type loadCommand struct {
	name string
	args []string
	// leastRatio is its target against psql.
	leastRatio float64
	runs       []cost
}

// psql is the start of a command that runs some SQL.
type psql []string

func (p psql) run(statements ...string) (string, error) {
	args := p[1:len(p):len(p)]
	for _, sql := range statements {
		args = append(args, "-c", sql)
	}
	printed, err := exec.Command(p[0], args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("psql: %w\n%s", err, printed)
	}
	return strings.TrimSpace(string(printed)), nil
}

// comparePostgres loads one table, which ssistune creates, on a server with the default settings but for autovacuum.
func (b *bench) comparePostgres(rounds int) error {
	server, err := pgtest.Start("autovacuum=off")
	if err != nil {
		return err
	}
	defer server.Stop()
	dsn, data, stripped := server.DSN("postgres"), b.dir.Path("data"), b.dir.Path("lineitem.txt")
	client := psql{filepath.Join(server.Bin, "psql"), "-XAt", "-v", "ON_ERROR_STOP=1", "-d", dsn}
	ours := []string{b.ssistune, "run", "tpch:load", "--data", data, "--to", dsn, "--out", b.dir.Path("out")}
	if _, err := measure(data, b.ssistune, "generate", "--scale", fmt.Sprint(b.scale), "--out", data); err != nil {
		return err
	}
	if _, err := measure("", ours[0], append(ours[1:], "--rows", "1")...); err != nil {
		return err
	}
	if err := stripLastDelimiter(filepath.Join(data, "lineitem.tbl"), stripped); err != nil {
		return err
	}
	loads := []loadCommand{
		{name: `psql \copy`, args: append(client, "-c", `\copy lineitem FROM `+quote(stripped)+` (DELIMITER '|')`)},
		{name: "tpch:load", args: ours, leastRatio: 1.2},
		{name: "tpch:load, Streams=2", args: append(ours, "--set", "Streams=2"), leastRatio: 1.5},
	}
	rows, err := loadInTurn(client, loads, rounds)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "into PostgreSQL, median of %d\ttime\tratio\trows\n", rounds)
	for _, load := range loads {
		seconds := summarize(load.runs).seconds
		ratio := summarize(loads[0].runs).seconds / seconds
		fmt.Fprintf(table, "%s\t%.2f s\t%.2f\t%s, the same\n", load.name, seconds, ratio, rows)
		b.require(ratio >= load.leastRatio, "%s is not %v times as fast as psql", load.name, load.leastRatio)
	}
	fmt.Fprintln(table)
	return errors.Join(table.Flush(), os.Remove(stripped))
}

// loadInTurn starts each run from an empty table and a fresh checkpoint, and compares the rows of the first round.
func loadInTurn(client psql, loads []loadCommand, rounds int) (rows string, err error) {
	var want string
	for round := range rounds {
		for i := range loads {
			if _, err := client.run("TRUNCATE lineitem", "CHECKPOINT"); err != nil {
				return "", err
			}
			run, err := measure("", loads[i].args[0], loads[i].args[1:]...)
			if err != nil {
				return "", err
			}
			if loads[i].runs = append(loads[i].runs, run); round > 0 {
				continue
			}
			switch got, err := client.run("SELECT count(*), sum(hashtextextended(lineitem::text, 0)) FROM lineitem"); {
			case err != nil:
				return "", err
			case i == 0:
				want = got
			case got != want:
				return "", fmt.Errorf("the rows differ: %s gave the count and hash %s, and psql %s", loads[i].name, got, want)
			}
		}
	}
	rows, _, _ = strings.Cut(want, "|")
	return rows, nil
}

// stripLastDelimiter copies a TPC-H file without the | that ends each line, which COPY takes for one more column.
func stripLastDelimiter(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	lines, out := bufio.NewScanner(source), bufio.NewWriter(target)
	for lines.Scan() {
		_, _ = out.Write(bytes.TrimSuffix(lines.Bytes(), []byte("|")))
		_ = out.WriteByte('\n')
	}
	return errors.Join(lines.Err(), out.Flush(), target.Close())
}
