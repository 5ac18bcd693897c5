package controlrule

import (
	"slices"
	"sync"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/sqltext"
)

// usage tells which tasks of a package use which tables.
type usage struct {
	byTable map[string][]taskUse
	orders  map[model.RefID]*footprint.Order
	// places holds each task's index among its siblings, for the containers in orders.
	places map[*model.Task]int
}

type taskUse struct {
	footprint.Table
	scope *model.Scope
}

// usageOf puts off the work until a rule has a use for it, which in most packages it has not.
func usageOf(pass *rule.Pass) func() *usage {
	return sync.OnceValue(func() *usage {
		u := &usage{map[string][]taskUse{}, map[model.RefID]*footprint.Order{}, map[*model.Task]int{}}
		for _, scope := range pass.Scopes {
			for _, table := range footprint.OfTask(scope).Tables {
				u.byTable[table.Table.Key()] = append(u.byTable[table.Table.Key()], taskUse{table, scope})
			}
		}
		return u
	})
}

// has reports whether some task does something of a kind to what may be the table.
func (u *usage) has(table footprint.Table, kind func(sqltext.Action) bool) bool {
	return slices.ContainsFunc(u.byTable[table.Table.Key()], func(use taskUse) bool { return kind(use.Action) && use.MayBe(table) })
}

// mostUsesCompared bounds the pairs to compare. A table that has more uses counts as shared.
const mostUsesCompared = 100

// sharedMeanwhile reports whether another task may use the table while this one runs.
func (u *usage) sharedMeanwhile(scope *model.Scope, table footprint.Table) bool {
	if len(u.byTable[table.Table.Key()]) > mostUsesCompared {
		return true
	}
	// waits holds, for each container around the task, which of its members run before or after the task.
	waits := map[model.RefID][]bool{}
	around := map[model.RefID]*model.Scope{}
	for s := scope; s.Parent != nil; s = s.Parent {
		around[refIDOf(s.Parent)] = s
	}
	for _, use := range u.byTable[table.Table.Key()] {
		if use.scope.Task == scope.Task || !use.MayBe(table) {
			continue
		}
		other := use.scope
		for around[refIDOf(other.Parent)] == nil {
			other = other.Parent
		}
		id := refIDOf(other.Parent)
		order := u.orderOf(other.Parent)
		mine, isMember := u.places[around[id].Task]
		theirs, isSibling := u.places[other.Task]
		if !isMember || !isSibling {
			return true // an event handler, which can run at any time
		}
		if waits[id] == nil {
			waits[id] = order.Ordered(mine)
		}
		if mine == theirs || !waits[id][theirs] {
			return true
		}
	}
	return false
}

func (u *usage) orderOf(container *model.Scope) *footprint.Order {
	id := refIDOf(container)
	if u.orders[id] == nil {
		u.orders[id] = footprint.OrderOf(container)
		for i, member := range u.orders[id].Tasks {
			u.places[member.Task] = i
		}
	}
	return u.orders[id]
}
