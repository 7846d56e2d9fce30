package daemon

import (
	"context"
	"slices"
	"strings"
	"time"

	"ahem/daemon/store"
	"ahem/internal/record"
	"ahem/internal/suggest/memory"
	"ahem/internal/wire"
)

const (
	questionPrefix = "? "
	keptTurns      = 20
	// recalledQuestions is how far back Ctrl-P goes.
	recalledQuestions = 100
)

func (d *daemon) scene(ctx context.Context, s *shell, counter int64) (wire.Scene, error) {
	var scene wire.Scene
	if s == nil {
		return scene, nil
	}
	if d.drain(s); counter == 0 {
		counter = s.seen
	}
	d.awaitOutput(ctx, []*shell{s}, func(c *command) bool { return c.Counter == counter || c.Failed() && c.Counter > counter-memory.Window })
	scene.Recent, scene.Failure = s.view(counter)
	scene.Turns = s.turns
	stored, _ := query(d, func(db *store.Store) ([]record.Command, error) { return db.Questions(recalledQuestions) })
	var questions []string
	for _, question := range stored {
		questions = append(questions, strings.TrimPrefix(question.Text, questionPrefix))
	}
	for _, turn := range s.turns {
		questions = append(questions, turn.Question)
	}
	for i, question := range questions {
		if !slices.Contains(questions[i+1:], question) {
			scene.Questions = append(scene.Questions, question)
		}
	}
	return scene, nil
}

// view returns a shell's last commands up to a counter, less those that only asked ahem, and its open failure.
func (s *shell) view(counter int64) (recent []record.Command, failure *record.Command) {
	recent = slices.DeleteFunc(s.history(counter), func(c record.Command) bool { return memory.IsOurs(c.Text) })
	return recent[max(0, len(recent)-memory.Window):], memory.Open(recent, s.isSolved)
}

func (d *daemon) tell(_ context.Context, s *shell, told wire.Told) (wire.Nothing, error) {
	if s != nil {
		d.drain(s)
		told.After, s.offer = s.seen, &told
		if told.Question != "" {
			s.turns = append(s.turns[max(0, len(s.turns)-keptTurns+1):], told.Turn)
		}
	}
	if told.Private || record.Paused(d.paths) || d.settingsErr != nil || d.ignores(record.Entry{Command: record.Command{Text: told.Question}}, time.Time{}) {
		if s != nil {
			s.offer = nil
		}
		return wire.Nothing{}, nil
	} else if told.Question == "" {
		return wire.Nothing{}, nil
	}
	question := record.Command{
		Question: true, Text: questionPrefix + told.Question, Output: strings.TrimSpace(told.Conclusion + "\n" + told.Command),
		Captured: true, Dir: told.Dir, StartedAt: time.Now(),
	}
	if s != nil {
		question.Session, question.Shell = s.reader.Spool.Session(), s.reader.Spool.Shell()
		if told.FromVerb {
			s.offer, s.asked = nil, append(s.asked[max(0, len(s.asked)-keptTurns+1):], question)
			return wire.Nothing{}, nil
		}
	}
	return wire.Nothing{}, d.save([]*command{{Command: question}})
}

func (d *daemon) newTopic(_ context.Context, s *shell, _ wire.Nothing) (wire.Nothing, error) {
	if s != nil {
		s.turns = nil
	}
	return wire.Nothing{}, nil
}
