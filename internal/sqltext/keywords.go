package sqltext

import "strings"

// T-SQL needs no semicolons, so a statement ends where one of these words starts the next.
const statementWords = `ALTER BACKUP BEGIN BREAK BULK CHECKPOINT CLOSE COMMIT CONTINUE CREATE DBCC DEALLOCATE DECLARE
	DELETE DENY DROP ELSE END EXEC EXECUTE FETCH GOTO GRANT IF INSERT KILL MERGE OPEN PRINT RAISERROR READTEXT
	RECONFIGURE RESTORE RETURN REVERT REVOKE ROLLBACK SAVE SELECT SET SETUSER SHUTDOWN TRUNCATE UPDATE UPDATETEXT
	USE WAITFOR WHILE WITH WRITETEXT`

// afterFromWords end the list of tables in a FROM clause.
const afterFromWords = "WHERE GROUP HAVING ORDER OPTION UNION EXCEPT INTERSECT MINUS LIMIT OUTPUT"

var (
	startsStatement = wordSet(statementWords)
	endsFrom        = wordSet(afterFromWords)
	// reserved words are never a name or an alias. A few are reserved only in other dialects, or only in places.
	reserved = wordSet(statementWords + " " + afterFromWords + ` ALL AND ANY AS ASC BETWEEN BY CASE COLLATE CROSS
		CURRENT_DATE CURRENT_TIMESTAMP CURRENT_USER DEFAULT DESC DISTINCT EXISTS FOR FROM FULL HOLDLOCK IN INNER INTO IS
		JOIN LEFT LIKE NOT NULL ON OR OUTER OVER PIVOT RIGHT SESSION_USER SYSTEM_USER TABLE TABLESAMPLE THEN TOP
		UNPIVOT USER USING VALUES WHEN`)
	// These take their rows from their arguments, where any other function may read tables.
	pureTableFunctions = wordSet("STRING_SPLIT OPENJSON OPENXML GENERATE_SERIES NODES")
	xmlMethods         = wordSet("VALUE QUERY EXIST NODES MODIFY")
	// bareHints may follow a table in parentheses without WITH.
	bareHints = wordSet(`NOLOCK READUNCOMMITTED UPDLOCK REPEATABLEREAD SERIALIZABLE READCOMMITTED TABLOCK TABLOCKX
		PAGLOCK ROWLOCK NOWAIT READPAST XLOCK SNAPSHOT NOEXPAND HOLDLOCK`)
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		set[w] = true
	}
	return set
}
