// Package ruletest checks rules against small package files in testdata.
//
// The fixtures of a rule are ID.dtsx and ID.*.dtsx. A comment marks each line that must have a finding,
// and the rule must be silent on every other. Quoted text must be part of the finding's severity,
// message, advice, SQL or fix ("no fix", "safe fix", "accept NAME"), or with a leading ! must not be.
// A fix must read back, and silence its finding.
//
//	<Sort keys="id"/> <!-- want blocking-sort "warning" "ORDER BY [id]" -->
//	<!-- target 2016 -->
//
// A fixture is a package in any format. To keep it short, these elements are spelled out as format 8,
// each on its own first line, and all else stays as it is written:
//
//	<Package DTS:MaxConcurrentExecutables="2">
//	  <Flow name="Load" engineThreads="4" DTS:Disabled="True" overrides="[Orders].[SqlCommand]">
//	    <OLEDBSource name="Orders" SqlCommand="SELECT id, note FROM t" columns="id i4; note wstr(50)" keys="id"/>
//	    <DerivedColumn columns="twice i4 = #id * 2"/>
//	    <OLEDBDestination OpenRowset="[dbo].[Copy]" AccessMode="3" uses="id; twice"/>
//	  </Flow>
//	</Package>
//
// A Flow can also stand in any DTS:Executables. Each element in it is a component, named after its
// class id without "Microsoft.", or after its managed type. An attribute with a capital is a property.
// The others are below; lists are separated by semicolons.
//
//	name        the class, unless given
//	from        what feeds each input: NAME, NAME/OUTPUT (no-match, error, default, case-1) or - for nothing;
//	            the previous component, unless given
//	connection  Db, unless given; one that the fixture does not define is a SQL Server of that name
//	columns     those that it adds: NAME [TYPE] [Property=VALUE] [attribute=VALUE] [ = ORIGIN]
//	            ORIGIN is an expression with #NAME, the column to convert, or an aggregate such as "sum amount"
//	external    further columns of a source or of a Lookup's reference, which it does not put out
//	keys        what it sorts, is sorted or joins by; -NAME descends
//	uses        the columns that it reads; a destination reads all, unless given
//	cases       the conditions of a Conditional Split
//	flags       the comparison flags of a Sort's keys
//
// An errorRowDisposition goes on the component's inputs and its main output.
package ruletest
