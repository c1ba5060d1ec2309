// Go runs its handlers on the alternate stack that the kernel reports, and preempts by signal.
package main

// static long sum(long n) { volatile long s = 0; for (long i = 0; i < n; i++) s += i; return s; }
import "C"

import (
	"fmt"
	"runtime"
)

func work(done chan string) {
	defer func() { done <- fmt.Sprint(recover()) }()
	var nothing *int
	total := int(C.sum(10000000))
	for i := 0; i < 50000000; i++ {
		total ^= i
	}
	*nothing = total
}

// Work is for a C program that loads this as a library.
//
//export Work
func Work() {
	done := make(chan string, 1)
	go runtime.GC()
	work(done)
	fmt.Println(<-done)
}

func main() {
	done := make(chan string)
	for i := 0; i < 4; i++ {
		go work(done)
	}
	for i := 0; i < 4; i++ {
		runtime.GC()
		fmt.Println(<-done)
	}
}
