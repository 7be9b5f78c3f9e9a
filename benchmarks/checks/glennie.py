"""How many of White's 29 moves against Glennie in 1952 Turochamp repeats. There is no target, and it needs no data."""

import chess

import modeling
import solvers

GAME = """
e4 e5 Nc3 Nf6 d4 Bb4 Nf3 d6 Bd2 Nc6 d5 Nd4 h4 Bg4 a4 Nxf3+ gxf3 Bh5 Bb5+ c6 dxc6 O-O cxb7 Rb8 Ba6 Qa5 Qe2 Nd7 Rg1 Nc5
Rg5 Bg6 Bb5 Nxb7 O-O-O Nc5 Bc6 Rfc8 Bd5 Bxc3 Bxc3 Qxa4 Kd2 Ne6 Rg4 Nd4 Qd3 Nb5 Bb3 Qa6 Bc4 Bh5 Rg3 Qa4 Bxb5 Qxb5
Qxd6 Rd8
"""


def main() -> None:
    model, board, repeated = modeling.load("turochamp"), chess.Board(), []
    for played in GAME.split():
        if board.turn == chess.WHITE:
            answer = solvers.solve(model, agent="turochamp", moves=[move.uci() for move in board.move_stack])
            chosen = board.san(chess.Move.from_uci(answer.move))
            repeated.append(chosen == played)
            print(f"{board.fullmove_number:2}. {played:6} {'' if chosen == played else chosen}".rstrip())
        board.push_san(played)
    print(f"Turochamp repeats {sum(repeated)} of {len(repeated)} moves")


if __name__ == "__main__":
    main()
