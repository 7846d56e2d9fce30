package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"ahem/internal/wire"
)

const (
	// pruneStep bounds one call's work, so that a large backlog holds up no question.
	pruneStep = 500
	// keptOutputs and keptLessons bound the size of the file, whatever the number of commands.
	keptOutputs = 20_000
	keptLessons = 5_000
)

// Forget deletes the selected commands and the lessons that they took part in, and leaves no copy in the log.
// Selection.Last is for the caller to turn into an id.
func (s *Store) Forget(selection wire.Selection) (count int, err error) {
	ids, _ := json.Marshal(selection.IDs)
	const selected = `(?1 OR id IN (SELECT value FROM json_each(?2))
		OR ?3 != '' AND instr(lower(text || char(10) || output || char(10) || dir), lower(?3)))`
	args := []any{selection.All, string(ids), selection.Text}
	err = s.transact(func(tx *sql.Tx) error {
		if selection.All {
			return forgetAll(tx, &count)
		}
		if _, err := tx.Exec(`WITH gone AS MATERIALIZED (SELECT DISTINCT text, counter IS NULL AS asked FROM commands WHERE `+selected+`)
			DELETE FROM lessons WHERE ?3 != '' AND instr(lower(failed || char(10) || error || char(10) || fix), lower(?3))
			OR EXISTS (SELECT 1 FROM gone WHERE failed = text OR asked AND failed = rtrim(lower(substr(text, 3)), '?.! ')
				OR instr(' && ' || fix || ' && ', ' && ' || text || ' && '))`, args...); err != nil {
			return err
		}
		result, err := tx.Exec(`DELETE FROM commands WHERE `+selected, args...)
		if err != nil {
			return err
		}
		deleted, _ := result.RowsAffected()
		count = int(deleted)
		// The index holds deleted text until it is merged. FTS5's secure-delete would spare that, but costs 13 ms
		// for each row of a large record, which retention cannot afford.
		_, err = tx.Exec(`INSERT INTO commands_text (commands_text) VALUES ('optimize')`)
		return err
	})
	if err != nil {
		return 0, err
	}
	return count, s.emptyLog()
}

// forgetAll sets the trigger aside, since taking rows out of the index one by one would take minutes.
func forgetAll(tx *sql.Tx, count *int) error {
	var trigger string
	if err := tx.QueryRow(`SELECT sql, (SELECT count(*) FROM commands) FROM sqlite_schema WHERE name = 'command_removed'`).Scan(&trigger, count); err != nil {
		return err
	}
	_, err := tx.Exec(`DROP TRIGGER command_removed; DELETE FROM commands; DELETE FROM lessons;
		INSERT INTO commands_text (commands_text) VALUES ('delete-all'); ` + trigger)
	return err
}

func (s *Store) emptyLog() error {
	var busy bool
	if err := s.db.QueryRow("PRAGMA wal_checkpoint(truncate)").Scan(&busy, new(int), new(int)); err != nil || !busy {
		return err
	}
	return errors.New("another program is reading " + s.path + ", so its log still holds the text; close that program and forget again")
}

// Prune deletes a part of what is older than the cut-off or beyond the newest keep commands, and reports whether
// there may be more.
func (s *Store) Prune(cutoff time.Time, keep int) (more bool, err error) {
	err = s.transact(func(tx *sql.Tx) error {
		result, err := tx.Exec(`DELETE FROM commands WHERE id IN (SELECT id FROM commands ORDER BY id LIMIT ?)
			AND (started_at < ? OR id <= (SELECT id FROM commands ORDER BY id DESC LIMIT 1 OFFSET ?))`, pruneStep, cutoff.UnixMilli(), keep)
		if err != nil {
			return err
		}
		deleted, _ := result.RowsAffected()
		if result, err = tx.Exec(`UPDATE commands SET output = '', captured = 0 WHERE id IN
			(SELECT id FROM commands WHERE failed AND captured ORDER BY id DESC LIMIT ? OFFSET ?)`, pruneStep, keptOutputs); err != nil {
			return err
		}
		emptied, _ := result.RowsAffected()
		more = deleted == pruneStep || emptied == pruneStep
		_, err = tx.Exec(`DELETE FROM lessons WHERE learned_at < ? OR id IN
			(SELECT id FROM lessons ORDER BY learned_at DESC LIMIT -1 OFFSET ?)`, cutoff.UnixMilli(), keptLessons)
		return err
	})
	return more, err
}
