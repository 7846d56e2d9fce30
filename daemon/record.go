package daemon

import (
	"context"
	"errors"
	"slices"
	"strings"

	"ahem/daemon/store"
	"ahem/internal/record"
	"ahem/internal/wire"
)

func (d *daemon) log(ctx context.Context, _ *shell, wanted wire.Query) (wire.Found, error) {
	d.drainAll()
	d.awaitOutput(ctx, d.allShells(), func(c *command) bool { return c.Failed() })
	commands, err := query(d, func(s *store.Store) ([]record.Command, error) { return s.Search(wanted) })
	return wire.Found{Commands: commands, Trouble: d.trouble()}, err
}

func (d *daemon) forget(ctx context.Context, from *shell, selection wire.Selection) (wire.Forgotten, error) {
	d.drainAll()
	d.awaitOutput(ctx, d.allShells(), func(*command) bool { return true })
	if slices.ContainsFunc(d.allShells(), func(s *shell) bool { return s.behind }) || d.settingsErr != nil {
		return wire.Forgotten{}, errors.New("nothing was forgotten, since " + d.trouble())
	}
	gone, err := query(d, func(s *store.Store) ([]record.Command, error) {
		if selection.Last {
			session := ""
			if from != nil {
				session = from.reader.Spool.Session()
			}
			id, err := s.LastID(session)
			if err != nil {
				return nil, err
			}
			selection.IDs = append(selection.IDs, id)
		}
		return s.WithIDs(selection.IDs)
	})
	if err != nil {
		return wire.Forgotten{}, err
	}
	if d.forgetInMemory(selection, gone); from != nil {
		from.forgotten = strings.ToLower(selection.Text)
	}
	count, err := query(d, func(s *store.Store) (int, error) { return s.Forget(selection) })
	return wire.Forgotten{Count: count}, err
}

func (d *daemon) forgetInMemory(selection wire.Selection, gone []record.Command) {
	d.replies.clear()
	holds := func(texts ...string) bool {
		return selection.All || selection.Text != "" && strings.Contains(strings.ToLower(strings.Join(texts, "\n")), strings.ToLower(selection.Text))
	}
	for _, s := range d.shells {
		s.offer = nil
		s.recent = slices.DeleteFunc(s.recent, func(c *command) bool {
			c.similar = nil
			return holds(c.Text, c.Output, c.Dir) || slices.ContainsFunc(gone, func(g record.Command) bool { return g.Key == c.Key })
		})
		s.asked = slices.DeleteFunc(s.asked, func(q record.Command) bool { return holds(q.Text, q.Output) })
		s.turns = slices.DeleteFunc(s.turns, func(t wire.Turn) bool {
			return holds(t.Question, t.Conclusion, t.Command) ||
				slices.ContainsFunc(gone, func(g record.Command) bool { return g.Text == questionPrefix+t.Question })
		})
	}
}
