package script

import (
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// Starlark has no hook for / on integers, for ordering mixed types, or for the size of a value. So the syntax
// tree is rewritten to call the functions of this file, whose names start with $ and cannot be typed.

// listRewriteFunctions returns those functions.
func listRewriteFunctions() starlark.StringDict {
	names := starlark.StringDict{}
	add := func(name string, f func(thread *starlark.Thread, args starlark.Tuple) (starlark.Value, error)) {
		names["$"+name] = starlark.NewBuiltin(name, func(
			thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple,
		) (_ starlark.Value, err error) {
			defer recoverInspection(&err)
			return f(thread, args)
		})
	}
	for _, op := range []syntax.Token{
		syntax.PLUS, syntax.MINUS, syntax.STAR, syntax.SLASH, syntax.SLASHSLASH, syntax.PERCENT,
		syntax.AMP, syntax.PIPE, syntax.CIRCUMFLEX, syntax.LTLT, syntax.GTGT, syntax.IN, syntax.NOT_IN,
		syntax.EQL, syntax.NEQ, syntax.LT, syntax.LE, syntax.GT, syntax.GE,
	} {
		add(op.String(), func(thread *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
			return applyOperator(thread, op, args[0], args[1])
		})
	}
	for op := syntax.PLUS; op <= syntax.GTGT; op++ {
		add(op.String()+"=", func(thread *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
			return applyAugmented(thread, op, args[0], args[1])
		})
	}
	add("charge", func(thread *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
		return args[0], chargeSteps(thread, measureSize(thread, args[0]))
	})
	add("key", func(thread *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
		return args[0], chargeSteps(thread, measureSize(nil, args[0])+countCollisionSteps(thread, args[0]))
	})
	add("condition", func(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
		if isSymbolic(args[0]) {
			return nil, args[0].(symbolicValue).inspectionErr
		}
		return args[0], nil
	})
	add("unpack", func(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
		targetCount, err := starlark.AsInt32(args[1])
		return unpackDeferred(args[0], targetCount), err
	})
	add("attribute", func(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
		return lookUpAttribute(args[0], string(args[1].(starlark.String)))
	})
	add("enter", func(thread *starlark.Thread, _ starlark.Tuple) (starlark.Value, error) {
		if thread.CallStackDepth() > maxNestingDepth { // Starlark's own limit overflows the stack of a browser
			return nil, errCallDepth
		}
		return starlark.None, nil
	})
	add("float", func(*starlark.Thread, starlark.Tuple) (starlark.Value, error) { return nil, errFloat })
	add(listMovesName, func(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
		return args[0], checkMoveList(args[0])
	})
	add(initialLabelName, func(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
		return args[0], checkLabel(args[0])
	})
	return names
}

func newCall(name string, position syntax.Position, args ...syntax.Expr) syntax.Expr {
	callee := &syntax.Ident{NamePos: position, Name: "$" + name}
	return &syntax.CallExpr{Fn: callee, Lparen: position, Args: args, Rparen: position}
}

// rewriteStatements returns the replacement of statements, which it modifies. resultCheck names the function
// that checks a returned value, so that an error has the line of the return statement, or is empty.
func rewriteStatements(statements []syntax.Stmt, resultCheck string) (rewritten []syntax.Stmt) {
	for _, statement := range statements {
		switch s := statement.(type) {
		case *syntax.ExprStmt:
			s.X = rewrite(s.X)
		case *syntax.AssignStmt:
			rewritten = append(rewritten, rewriteAssignment(s)...)
		case *syntax.IfStmt:
			s.Cond = rewrite(s.Cond)
			s.True = rewriteStatements(s.True, resultCheck)
			s.False = rewriteStatements(s.False, resultCheck)
		case *syntax.ForStmt:
			rewriteTarget(s.Vars)
			s.X = rewrite(s.X)
			s.Body = rewriteStatements(s.Body, resultCheck)
		case *syntax.WhileStmt:
			s.Cond = rewrite(s.Cond)
			s.Body = rewriteStatements(s.Body, resultCheck)
		case *syntax.DefStmt:
			rewriteParameters(s.Params)
			if s.Name.Name == listMovesName || s.Name.Name == initialLabelName {
				s.Body = rewriteStatements(s.Body, s.Name.Name)
			} else {
				s.Body = rewriteStatements(s.Body, "")
			}
			s.Body = slices.Insert(s.Body, 0, syntax.Stmt(&syntax.ExprStmt{X: newCall("enter", s.Def)}))
		case *syntax.ReturnStmt:
			s.Result = rewrite(s.Result)
			if s.Result != nil && resultCheck != "" {
				s.Result = newCall(resultCheck, s.Return, s.Result)
			}
		}
		rewritten = append(rewritten, statement)
	}
	return rewritten
}

// rewriteAssignment turns x += y into x = $+=(x, y). In x[i] += y, x and i must be evaluated
// only once, so it returns statements that first store them in variables of their own.
func rewriteAssignment(s *syntax.AssignStmt) (before []syntax.Stmt) {
	s.RHS = rewrite(s.RHS)
	newIdentifier := func(name string) syntax.Expr { return &syntax.Ident{NamePos: s.OpPos, Name: name} }
	var newTarget func() syntax.Expr // each use needs its own nodes, which the resolver annotates
	switch target := removeParentheses(s.LHS).(type) {
	case *syntax.Ident:
		newTarget = func() syntax.Expr { return newIdentifier(target.Name) }
	case *syntax.TupleExpr:
		if _, isTuple := s.RHS.(*syntax.TupleExpr); !isTuple {
			targetCount := &syntax.Literal{Token: syntax.INT, TokenPos: s.OpPos, Value: int64(len(target.List))}
			s.RHS = newCall("unpack", s.OpPos, s.RHS, targetCount)
		}
	case *syntax.IndexExpr:
		if s.Op == syntax.EQ {
			break
		}
		before = []syntax.Stmt{
			&syntax.AssignStmt{OpPos: s.OpPos, Op: syntax.EQ, LHS: newIdentifier("$container"), RHS: rewrite(target.X)},
			&syntax.AssignStmt{OpPos: s.OpPos, Op: syntax.EQ, LHS: newIdentifier("$index"), RHS: rewrite(target.Y)},
		}
		newTarget = func() syntax.Expr {
			container, index := newIdentifier("$container"), newIdentifier("$index")
			return &syntax.IndexExpr{X: container, Lbrack: target.Lbrack, Y: index, Rbrack: target.Rbrack}
		}
	}
	if s.Op != syntax.EQ && newTarget != nil { // no other target can be assigned to
		s.LHS, s.RHS = newTarget(), newCall(s.Op.String(), s.OpPos, rewrite(newTarget()), s.RHS)
		s.Op = syntax.EQ
	}
	rewriteTarget(s.LHS)
	return before
}

func rewriteTarget(target syntax.Expr) {
	var parts []syntax.Expr
	switch t := target.(type) {
	case *syntax.IndexExpr:
		rewrite(t)
	case *syntax.DotExpr:
		t.X = rewrite(t.X)
	case *syntax.ParenExpr:
		parts = []syntax.Expr{t.X}
	case *syntax.TupleExpr:
		parts = t.List
	case *syntax.ListExpr:
		parts = t.List
	}
	for _, part := range parts {
		rewriteTarget(part)
	}
}

func rewriteParameters(parameters []syntax.Expr) {
	for _, parameter := range parameters {
		if withDefault, ok := parameter.(*syntax.BinaryExpr); ok {
			withDefault.Y = rewrite(withDefault.Y)
		}
	}
}

func rewriteAll(list []syntax.Expr) {
	for i := range list {
		list[i] = rewrite(list[i])
	}
}

// rewriteCharged is rewrite for a value that Starlark then hashes, copies or unpacks. The named function charges that.
func rewriteCharged(name string, expression syntax.Expr, position syntax.Position) syntax.Expr {
	expression = rewrite(expression)
	const maxFreeLiteralBytes = 4 // which keeps an integer below maxPlainKey
	if literal, ok := expression.(*syntax.Literal); ok && len(literal.Raw) <= maxFreeLiteralBytes {
		return expression
	}
	return newCall(name, position, expression)
}

// rewrite returns the replacement of expression, which may be nil.
func rewrite(expression syntax.Expr) syntax.Expr {
	switch e := expression.(type) {
	case *syntax.Literal:
		if e.Token == syntax.FLOAT {
			return newCall("float", e.TokenPos)
		}
	case *syntax.BinaryExpr:
		e.X, e.Y = rewrite(e.X), rewrite(e.Y)
		if e.Op != syntax.AND && e.Op != syntax.OR && e.Op != syntax.EQ { // EQ is a keyword argument
			return newCall(e.Op.String(), e.OpPos, e.X, e.Y)
		}
	case *syntax.UnaryExpr:
		if e.Op == syntax.NOT {
			e.X = rewrite(e.X)
		} else if e.X != nil {
			e.X = rewriteCharged("charge", e.X, e.OpPos)
		}
	case *syntax.DotExpr:
		e.X = rewrite(e.X)
		if _, isQuery := queryKindsByName[e.Name.Name]; !isQuery {
			name := &syntax.Literal{Token: syntax.STRING, TokenPos: e.Dot, Value: e.Name.Name}
			return newCall("attribute", e.Dot, e.X, name)
		}
	case *syntax.SliceExpr:
		e.X, e.Lo, e.Hi, e.Step = rewrite(e.X), rewrite(e.Lo), rewrite(e.Hi), rewrite(e.Step)
		return newCall("charge", e.Lbrack, e)
	case *syntax.IndexExpr:
		e.X, e.Y = rewrite(e.X), rewriteCharged("key", e.Y, e.Lbrack)
	case *syntax.DictEntry:
		e.Key, e.Value = rewriteCharged("key", e.Key, e.Colon), rewrite(e.Value)
	case *syntax.CallExpr:
		e.Fn = rewrite(e.Fn)
		rewriteAll(e.Args)
	case *syntax.CondExpr:
		e.Cond, e.True, e.False = rewrite(e.Cond), rewrite(e.True), rewrite(e.False)
	case *syntax.LambdaExpr:
		rewriteParameters(e.Params)
		e.Body = &syntax.BinaryExpr{X: newCall("enter", e.Lambda), OpPos: e.Lambda, Op: syntax.OR, Y: rewrite(e.Body)}
	case *syntax.Comprehension:
		rewriteComprehension(e)
	case *syntax.ParenExpr:
		e.X = rewrite(e.X)
	case *syntax.ListExpr:
		rewriteAll(e.List)
	case *syntax.TupleExpr:
		rewriteAll(e.List)
	case *syntax.DictExpr:
		rewriteAll(e.List)
	}
	return expression
}

func rewriteComprehension(e *syntax.Comprehension) {
	e.Body = rewrite(e.Body)
	for _, clause := range e.Clauses {
		switch c := clause.(type) {
		case *syntax.ForClause:
			rewriteTarget(c.Vars)
			c.X = rewrite(c.X)
		case *syntax.IfClause:
			c.Cond = rewrite(c.Cond)
		}
	}
}
