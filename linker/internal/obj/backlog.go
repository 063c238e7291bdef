package obj

// Resolving symbols is serial, and finds out only as it goes which files it needs.
// So the other workers read ahead of it.

import "sync"

// Task is work that is done once, by whichever worker comes to it first.
type Task struct {
	Do func()

	started, done bool
	fault         error
}

// backlog holds the tasks that are likely to be needed, the earliest first.
type backlog struct {
	mu       sync.Mutex
	finished sync.Cond
	tasks    []*Task
	helpers  int
}

// Expect has any idle worker do a task. It may also never be done.
func (j *Job) Expect(t *Task) {
	b := &j.backlog
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tasks = append(b.tasks, t); b.helpers+1 >= j.workers {
		return
	}
	b.helpers++
	go func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		for b.runNext() {
		}
		b.helpers--
		b.finished.Broadcast()
	}()
}

// Await returns when a task is done. While another worker has it, it does later ones.
func (j *Job) Await(t *Task) {
	Relay(j.ctx.Err())
	b := &j.backlog
	b.mu.Lock()
	defer b.mu.Unlock()
	if !t.started {
		b.run(t)
	}
	for !t.done {
		if !b.runNext() {
			b.finished.Wait()
		}
	}
	Relay(t.fault)
}

// Abandon drops the tasks that have not been started, and waits for the others.
func (j *Job) Abandon() {
	b := &j.backlog
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.tasks = nil; b.helpers > 0; {
		b.finished.Wait()
	}
}

// runNext reports whether a task was left. Like run, it is called with the lock.
func (b *backlog) runNext() bool {
	for len(b.tasks) > 0 {
		t := b.tasks[0]
		if b.tasks = b.tasks[1:]; !t.started {
			b.run(t)
			return true
		}
	}
	return false
}

func (b *backlog) run(t *Task) {
	t.started = true
	b.mu.Unlock()
	fault := Protect(func() error { t.Do(); return nil })
	b.mu.Lock()
	t.done, t.fault = true, fault
	b.finished.Broadcast()
}
