package analysis

// exceeds holds when a is greater than b.
func exceeds(a, b float64) bool { return a > b }
func (s *study) summarise() {}
func (s *study) compareWithPublished() {}
