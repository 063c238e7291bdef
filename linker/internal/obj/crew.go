package obj

// A Crew is the workers that one item of a loop may use: all of the job's, or only the one that has it.
type Crew struct{ job *Job }

// Size is their number.
func (c Crew) Size() int {
	if c.job == nil {
		return 1
	}
	return c.job.workers
}

// Each is [Job.Each].
func (c Crew) Each(n int, do func(i int) error) (err error) {
	if c.job != nil {
		return c.job.Each(n, do)
	}
	for i := 0; i < n && err == nil; i++ {
		err = do(i)
	}
	return err
}

// Balanced is [Job.Each] for items of which one may be much of the work, and would leave the other workers idle.
// Those are done one by one, each by all workers. An item that weighs less than least does not repay that.
func (j *Job) Balanced(n int, weight func(i int) int, least int, do func(i int, crew Crew) error) error {
	const manyItems = 1 << 12
	var heavy []int
	if j.workers > 1 && n <= manyItems {
		total := 0
		for i := range n {
			total += weight(i)
		}
		for i := range n {
			if weight(i) >= max(least, total/(4*j.workers)) {
				heavy = append(heavy, i)
			}
		}
	}
	errs := map[int]error{}
	for _, i := range heavy {
		errs[i] = do(i, Crew{j})
	}
	return j.Each(n, func(i int) error {
		if err, isDone := errs[i]; isDone {
			return err
		}
		return do(i, Crew{})
	})
}
