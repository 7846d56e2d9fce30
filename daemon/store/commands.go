package store

import (
	"database/sql"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"ahem/internal/record"
	"ahem/internal/wire"
)

// Save adds commands and questions. For a command that it already has, it only fills in the output. Output is kept
// for failures and answers alone.
func (s *Store) Save(commands []record.Command) error {
	return s.transact(func(tx *sql.Tx) error {
		insert, err := tx.Prepare(`
			INSERT INTO commands (session, counter, text, exit, stages, failed, dir, shell, started_at, duration_ms, output, captured)
			VALUES (?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET output = excluded.output, captured = 1 WHERE excluded.captured`)
		if err != nil {
			return err
		}
		defer insert.Close()
		for _, c := range commands {
			if !c.Failed() && !c.Question {
				c.Output, c.Captured = "", false
			}
			stages, _ := json.Marshal(c.Stages)
			if _, err := insert.Exec(c.Session, c.Counter, c.Text, c.Exit, string(stages), c.Failed(), c.Dir, c.Shell,
				c.StartedAt.UnixMilli(), c.DurationMS, c.Output, c.Captured); err != nil {
				return err
			}
		}
		return nil
	})
}

// newest runs the rest of a query, which puts the newest first, and returns its commands oldest first.
func (s *Store) newest(rest string, args ...any) ([]record.Command, error) {
	rows, err := s.db.Query(`SELECT c.id, session, ifnull(counter, 0), c.text, exit, stages, dir, shell, started_at,
		duration_ms, c.output, captured FROM `+rest, args...)
	commands, err := collect(rows, err, func(rows *sql.Rows) (c record.Command, err error) {
		var stages []byte
		var started int64
		if err := rows.Scan(&c.ID, &c.Session, &c.Counter, &c.Text, &c.Exit, &stages, &c.Dir, &c.Shell, &started,
			&c.DurationMS, &c.Output, &c.Captured); err != nil {
			return c, err
		}
		c.StartedAt, c.Question = time.UnixMilli(started), c.Counter == 0
		return c, json.Unmarshal(stages, &c.Stages)
	})
	slices.Reverse(commands)
	return commands, err
}

// Recent returns a shell's last commands.
func (s *Store) Recent(session string, limit int) ([]record.Command, error) {
	return s.newest(`commands c WHERE session = ? AND counter > 0 ORDER BY counter DESC LIMIT ?`, session, limit)
}

// Questions returns the last questions from every shell.
func (s *Store) Questions(limit int) ([]record.Command, error) {
	return s.newest(`commands c INDEXED BY questions WHERE counter IS NULL ORDER BY id DESC LIMIT ?`, limit)
}

// Search matches each word anywhere in a command or its output, in any letter case.
func (s *Store) Search(query wire.Query) ([]record.Command, error) {
	from, id, where := "commands c", "c.id", ""
	var args []any
	var phrases []string
	for _, word := range query.Words {
		// The index knows runs of three characters.
		if utf8.RuneCountInString(word) >= 3 {
			phrases = append(phrases, phrase(word))
		} else {
			where += " AND (instr(lower(c.text), lower(?)) OR instr(lower(c.output), lower(?)))"
			args = append(args, word, word)
		}
	}
	if len(phrases) > 0 {
		from, id = "commands_text t CROSS JOIN commands c ON c.id = t.rowid", "t.rowid"
		where += " AND commands_text MATCH ?"
		args = append(args, strings.Join(phrases, " "))
	}
	if query.Failed {
		where += " AND failed"
	}
	if query.Before == 0 {
		query.Before = math.MaxInt64
	}
	return s.newest(from+" WHERE "+id+" < ?"+where+" ORDER BY "+id+" DESC LIMIT ?", slices.Concat([]any{query.Before}, args, []any{query.Limit})...)
}

// phrase keeps a user's word from being read as FTS5 syntax.
func phrase(word string) string {
	return `"` + strings.NewReplacer(`"`, `""`, "\x00", " ").Replace(word) + `"`
}

// LastID returns the id of a shell's last command or question, or with no session of anyone's. It is 0 for none.
func (s *Store) LastID(session string) (id int64, err error) {
	if session == "" {
		err = s.db.QueryRow(`SELECT ifnull(max(id), 0) FROM commands`).Scan(&id)
	} else {
		err = s.db.QueryRow(`SELECT ifnull(max(id), 0) FROM commands WHERE session = ?`, session).Scan(&id)
	}
	return id, err
}

// WithIDs returns those of the commands that exist.
func (s *Store) WithIDs(ids []int64) ([]record.Command, error) {
	list, _ := json.Marshal(ids)
	return s.newest(`commands c WHERE id IN (SELECT value FROM json_each(?))`, string(list))
}
