package scoring

// Signal lets the tests find a signal by its key.
func (r Result) Signal(key string) Signal { return r.signal(key) }
