package daemon

import (
	"cmp"
	"errors"
	"os"
	"time"

	"ahem/daemon/store"
	"ahem/internal/config"
)

// refresh follows the settings file, and opens the store that it names.
func (d *daemon) refresh() {
	info, _ := os.Stat(d.paths.File())
	if old := d.settingsFile; (info == nil) != (old == nil) || info != nil && (!info.ModTime().Equal(old.ModTime()) || info.Size() != old.Size() || !os.SameFile(info, old)) {
		settings, err := config.Read(d.paths)
		if d.settingsFile, d.settingsErr = info, err; err == nil {
			d.settings, d.prunedAt = settings, time.Time{}
		}
	}
	path := d.paths.Database()
	if d.settings.Store == config.StoreMemory {
		path = store.InMemory
	}
	if d.store != nil && (d.store.Path() != path || d.store.Replaced()) {
		d.store.Close()
		d.store = nil
	}
	if d.store == nil && d.settingsErr == nil {
		d.store, d.storeErr = store.Open(path)
	}
}

// withStore runs work on the store. If that shows the file to be corrupt, it is set aside and the work is run on a
// new one.
func (d *daemon) withStore(work func(*store.Store) error) error {
	if d.store == nil {
		return errors.New(d.trouble())
	}
	path, err := d.store.Path(), work(d.store)
	if store.IsCorrupt(err) {
		d.store.Close()
		d.store, d.storeErr = nil, store.SetAside(path)
		if d.storeErr == nil {
			if d.store, d.storeErr = store.Open(path); d.storeErr == nil {
				err = work(d.store)
			}
		}
	}
	return store.Explain(err, path)
}

// query is withStore for work that gives a result.
func query[T any](d *daemon, work func(*store.Store) (T, error)) (result T, err error) {
	err = d.withStore(func(s *store.Store) (err error) {
		result, err = work(s)
		return err
	})
	return result, err
}

func (d *daemon) trouble() string {
	if err := cmp.Or(d.settingsErr, store.Explain(d.storeErr, d.paths.Database())); err != nil {
		return err.Error()
	}
	return ""
}

// prune does a step of the retention work, if any is due, and reports whether there is more.
func (d *daemon) prune() bool {
	keep := int(d.settings.KeepCommands)
	if d.settings.Store == config.StoreMemory {
		keep = min(keep, 10_000)
	}
	if d.store == nil || d.settingsErr != nil || time.Since(d.prunedAt) < time.Hour && d.sincePrune <= min(keep/100, 2000) {
		return false
	}
	more, _ := query(d, func(s *store.Store) (bool, error) {
		return s.Prune(time.Now().AddDate(0, 0, -int(d.settings.KeepDays)), keep)
	})
	if !more {
		d.prunedAt, d.sincePrune = time.Now(), 0
	}
	return more
}
