package scratchtable

import (
	"context"
	"errors"
)

// object is something on the server that bears the mark.
type object struct {
	name string
	job  job
	drop string
}

func (s *Set) list(ctx context.Context) (objects []object, err error) {
	for _, k := range s.catalog.kinds {
		names, err := s.session.Texts(ctx, k.list)
		if err != nil && !k.optional {
			return nil, err
		}
		for _, name := range names {
			if j, marked := jobOf(name); marked {
				objects = append(objects, object{name, j, k.drop + s.QuoteName(name)})
			}
		}
	}
	return objects, nil
}

func (s *Set) remove(ctx context.Context, chosen func(object) bool) error {
	objects, err := s.list(ctx)
	for _, o := range objects {
		if chosen(o) {
			err = errors.Join(err, s.session.Exec(ctx, o.drop))
		}
	}
	return err
}

func (s *Set) removeAll(ctx context.Context, j job) error {
	return s.remove(ctx, func(o object) bool { return o.job == j })
}

// removeAbandoned passes over what it cannot remove, which is no reason to stop this job, and is left for the next.
func (s *Set) removeAbandoned(ctx context.Context) {
	objects, _ := s.list(ctx)
	seen := map[job]bool{s.job: true}
	for _, o := range objects {
		if !seen[o.job] && s.lock(ctx, o.job) == nil {
			_ = s.removeAll(ctx, o.job)
			_ = s.session.Exec(ctx, s.catalog.unlock(o.job))
		}
		seen[o.job] = true
	}
}
