package sandbox

import "golang.org/x/sys/unix"

// load reads a word of struct seccomp_data: the call's number is at 0, the architecture at 4, and arguments from 16.
func load(offset uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
}

func jump(test uint16, value uint32, ifTrue, ifFalse int) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jt: uint8(ifTrue), Jf: uint8(ifFalse)}
}

func verdict(action uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action}
}

func always(action uint32, calls ...uint32) filter {
	program := filter{load(0)}
	for _, call := range calls {
		program = append(program, jump(unix.BPF_JEQ, call, 0, 1), verdict(action))
	}
	return program
}

// refuseIf refuses a call when its masked argument is one of the values.
func refuseIf(call, argument, mask uint32, values ...uint32) filter {
	return compare(call, argument, mask, values, filter{jump(unix.BPF_JA, 1, 0, 0), verdict(refuse)})
}

// refuseUnless refuses a call when its masked argument is none of the values.
func refuseUnless(call, argument, mask uint32, values ...uint32) filter {
	return compare(call, argument, mask, values, filter{verdict(refuse)})
}

// compare runs ending from its first instruction when no value matches, and from its second when one does.
func compare(call, argument, mask uint32, values []uint32, ending filter) filter {
	program := filter{
		load(0), jump(unix.BPF_JEQ, call, 0, 2+len(values)+len(ending)),
		load(16 + 8*argument), {Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: mask},
	}
	for i, value := range values {
		program = append(program, jump(unix.BPF_JEQ, value, len(values)-i, 0))
	}
	return append(program, ending...)
}
