CFLAGS = -O2 -gdwarf-4

table: table.o main.o

# Prints the instructions that one run takes, and leaves a profile in callgrind.out.
count: table
	@valgrind -q --tool=callgrind --dump-instr=yes --callgrind-out-file=callgrind.out ./table > /dev/null
	@sed -n 's/^summary: //p' callgrind.out

.PHONY: count
