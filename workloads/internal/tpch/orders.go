package tpch

const (
	maxLines = 7
	// today is 1995-06-17, counted like every day here from 1992-01-01.
	today = 1263
)

var (
	priorities   = []string{"1-URGENT", "2-HIGH", "3-MEDIUM", "4-NOT SPECIFIED", "5-LOW"}
	instructions = []string{"DELIVER IN PERSON", "COLLECT COD", "TAKE BACK RETURN", "NONE"}
	shipModes    = []string{"REG AIR", "AIR", "RAIL", "TRUCK", "MAIL", "FOB", "SHIP"}
	returnFlags  = []string{"R", "A"}
)

// The streams of an order, and then those of its lines.
const (
	customerStream = iota
	orderDateStream
	priorityStream
	clerkStream
	lineCountStream

	quantityStream
	discountStream
	taxStream
	instructionStream
	shipModeStream
	partStream
	supplierStream
	shipDateStream
	commitDateStream
	receiptDateStream
	returnFlagStream
	streamCount
)

type orderStreams [streamCount]stream

var seeds = orderStreams{
	customerStream: 851767375, orderDateStream: 1066728069, priorityStream: 591449447, clerkStream: 1171034773, lineCountStream: 1434868289,
	quantityStream: 209208115, discountStream: 554590007, taxStream: 721958466, instructionStream: 1371272478, shipModeStream: 675466456,
	partStream: 1808217256, supplierStream: 2095021727, shipDateStream: 1769349045, commitDateStream: 904914315,
	receiptDateStream: 373135028, returnFlagStream: 717419739,
}

// strides returns what each stream is multiplied by to pass over so many orders. An order takes one
// step of each order stream and seven of each line stream, whether or not it draws them.
func strides(orders int64) (by orderStreams) {
	for i := range by {
		if by[i] = stream(1).advanced(orders); i >= quantityStream {
			by[i] = stream(1).advanced(orders * maxLines)
		}
	}
	return by
}

func (s *orderStreams) skip(by *orderStreams) {
	for i := range s {
		s[i] = s[i] * by[i] % modulus
	}
}

// order is an order whose lines are still to be drawn.
type order struct {
	streams          orderStreams
	comments         stream
	key, day, lines  int64
	parts, suppliers int64
}

// eachOrder calls write for a range of orders.
func eachOrder(dst fields, s sizes, first, last int64, write func(fields, *order) fields) []byte {
	streams, before, one := seeds, strides(first-1), strides(1)
	streams.skip(&before)
	o := order{parts: s.parts(), suppliers: s.suppliers()}
	for i := first; i <= last; i++ {
		o.streams, o.key, o.comments = streams, i/8*32+i%8, unitStream(i)
		o.day, o.lines = o.streams[orderDateStream].draw(0, 2405), o.streams[lineCountStream].draw(1, maxLines)
		dst = write(dst, &o)
		streams.skip(&one)
	}
	return dst
}

// line holds what ORDERS too needs of a line. Money is in cents, and rates in hundredths.
type line struct{ quantity, discount, tax, part, price, shipDay int64 }

func (o *order) nextLine() line {
	s := &o.streams
	l := line{
		quantity: s[quantityStream].draw(1, 50), discount: s[discountStream].draw(0, 10), tax: s[taxStream].draw(0, 8),
		part: s[partStream].draw(1, o.parts), shipDay: o.day + s[shipDateStream].draw(1, 121),
	}
	l.price = l.quantity * retailPrice(l.part)
	return l
}

func retailPrice(part int64) int64 { return 90000 + part/10%20001 + 100*(part%1000) }

// supplierOf returns the nth of a part's four suppliers, from 0.
func supplierOf(part, nth, suppliers int64) int64 {
	return (part+nth*(suppliers/4+(part-1)/suppliers))%suppliers + 1
}

func appendLineItems(dst []byte, s sizes, first, last int64) []byte {
	return eachOrder(dst, s, first, last, func(f fields, o *order) fields {
		for number := int64(1); number <= o.lines; number++ {
			l, s := o.nextLine(), &o.streams
			receiptDay := l.shipDay + s[receiptDateStream].draw(1, 30)
			flag, status := "N", "O"
			if receiptDay <= today {
				flag = s[returnFlagStream].choose(returnFlags)
			}
			if l.shipDay <= today {
				status = "F"
			}
			f = f.number(o.key).number(l.part).number(supplierOf(l.part, s[supplierStream].draw(0, 3), o.suppliers)).number(number).
				number(l.quantity).cents(l.price).cents(l.discount).cents(l.tax).text(flag).text(status).
				date(l.shipDay).date(o.day+s[commitDateStream].draw(30, 90)).date(receiptDay).
				text(s[instructionStream].choose(instructions)).text(s[shipModeStream].choose(shipModes)).words(&o.comments, 10, 43).end()
		}
		return f
	})
}

func appendOrders(dst []byte, s sizes, first, last int64) []byte {
	customers, clerks := s.customers(), max(1000, s.of(1000))
	return eachOrder(dst, s, first, last, func(f fields, o *order) fields {
		var total, shipped int64
		for range o.lines {
			l := o.nextLine()
			total += l.price * (100 - l.discount) / 100 * (100 + l.tax) / 100
			if l.shipDay <= today {
				shipped++
			}
		}
		status := "P"
		switch shipped {
		case 0:
			status = "O"
		case o.lines:
			status = "F"
		}
		// Every third customer orders nothing.
		customer := o.streams[customerStream].draw(1, customers)
		if customer%3 == 0 {
			if customer++; customer > customers {
				customer -= 2
			}
		}
		return f.number(o.key).number(customer).text(status).cents(total).date(o.day).text(o.streams[priorityStream].choose(priorities)).
			numbered("Clerk#", o.streams[clerkStream].draw(1, clerks)).number(0).words(&o.comments, 19, 78).end()
	})
}
