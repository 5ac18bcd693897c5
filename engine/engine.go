// Package engine runs a package as SSIS would, on any operating system.
//
// It follows SSIS in what a user sees or tunes: the rows that come out, execution trees, rows per
// buffer, back pressure, commit boundaries and counters. Inside, it is as fast as it can be made, and
// no setting is simulated. It is still not SSIS: a gain measured on it may not carry over.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ssistune/ssistune/engine/internal/component"
	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/internal/extract"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// Package is an SSIS package, as package workloads provides it.
type Package = model.Sealed

// ComponentStats is what one component of a data flow did.
type ComponentStats = dataflow.ComponentStats

// Counters are SSIS's twelve pipeline performance counters.
type Counters = dataflow.Counters

// Execution is what one run did, up to its end or its failure.
type Execution struct {
	Duration   time.Duration
	Counters   Counters
	Components []ComponentStats
	Warnings   []string
}

// Run validates every task of a package, and then executes them in order until one fails.
// If ctx ends first, the error is ctx's. After a load into a server has begun, the error says what was committed.
func Run(ctx context.Context, p Package) (Execution, error) {
	start := time.Now()
	var stats dataflow.Stats
	err := execute(ctx, extract.Rewrite(model.Unseal(p)), &stats)
	return Execution{time.Since(start), stats.Counters(), stats.Components, stats.Warnings}, err
}

func execute(ctx context.Context, pkg *model.Package, stats *dataflow.Stats) (err error) {
	if err := checkControlFlow(pkg); err != nil {
		return err
	}
	env, err := component.NewEnvironment(pkg)
	if err != nil {
		return err
	}
	defer func() {
		if err = cmp.Or(err, env.Close()); err == nil {
			return
		}
		err = cmp.Or(ctx.Err(), err)
		if committed := env.Committed(); committed != "" {
			err = fmt.Errorf("%w (%s)", err, committed)
		}
	}()
	for _, task := range pkg.Tasks {
		if _, err := prepare(task, env, stats); err != nil {
			return fmt.Errorf("%s: %w", task.Name, err)
		}
	}
	for _, task := range pkg.Tasks {
		if err := ctx.Err(); err != nil {
			return err
		}
		// A task is prepared again, because its expressions must see what earlier tasks put in variables.
		run, err := prepare(task, env, stats)
		if err == nil {
			err = run(ctx)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", task.Name, err)
		}
	}
	return nil
}

// prepare checks a task without opening anything, and returns the function that runs it.
func prepare(task model.Task, env *component.Environment, stats *dataflow.Stats) (func(context.Context) error, error) {
	if sql := task.ExecuteSQL; sql != nil {
		db, err := env.Database(sql.Connection)
		return func(ctx context.Context) error { return db.Exec(ctx, sql.SQL) }, err
	}
	if task.DataFlow == nil {
		return nil, errors.New("the engine runs only Data Flow and Execute SQL tasks")
	}
	planned, err := plan.New(task.DataFlow)
	if err != nil {
		return nil, err
	}
	flow, err := dataflow.New(planned, stats, env.Build)
	if err != nil {
		return nil, err
	}
	return flow.Run, nil
}
