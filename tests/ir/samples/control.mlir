// Doubles n until it reaches 20, then branches on it.
func.func @main(%n: i32) -> (i32, i32, i32) {
  %limit = arith.constant 20 : i32
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %r:2 = scf.while (%x = %n, %steps = %zero) : (i32, i32) -> (i32, i32) {
    %twice = arith.addi %x, %x overflow<nsw> : i32
    %more = arith.cmpi slt, %twice, %limit : i32
    scf.condition(%more) %twice, %steps : i32, i32
  } do {
  ^bb0(%x: i32, %steps: i32):
    %next = arith.addi %steps, %one : i32
    scf.yield %x, %next : i32, i32
  }
  %exact = arith.cmpi eq, %r#0, %limit : i32
  %a = scf.if %exact -> i32 {
    scf.yield %one : i32
  } else {
    scf.yield %r#0 : i32
  }
  %case = arith.index_cast %r#1 : i32 to index
  %b = scf.index_switch %case -> i32
  case 2 {
    scf.yield %limit : i32
  }
  case 0 {
    scf.yield %n : i32
  }
  default {
    %minus = arith.constant -1 : i32
    scf.yield %minus : i32
  }
  return %r#1, %a, %b : i32, i32, i32
}
