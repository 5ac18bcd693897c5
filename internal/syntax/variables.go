package syntax

// Variables lists the names of the variables in n as they are written, with any repeats.
func Variables(n Node) []string {
	var names []string
	for pending := []Node{n}; len(pending) > 0; pending = pending[1:] {
		if variable, ok := pending[0].(*Variable); ok {
			names = append(names, variable.Name)
		}
		pending = append(pending, pending[0].children()...)
	}
	return names
}
