"""Rosters and timetables."""

from collections.abc import Iterable
from itertools import product

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExprT

from benchmarks.speed.sides.jobs.data import fields, records


def _excess(model: CpModel, amount: LinearExprT, most: int) -> IntVar:
    model.add((excess := model.new_int_var(0, most, "")) >= amount)
    return excess


def _any(model: CpModel, literals: Iterable[IntVar]) -> IntVar:
    model.add_max_equality(some := model.new_bool_var(""), list(literals))
    return some


def ward(staff: str, requests: str, cover: str, leave: str, days: int = 28) -> CpModel:
    model, people, shifts = CpModel(), {row["name"]: row for row in records(staff)}, ("E", "L", "N", "off")
    x = {key: model.new_bool_var("") for key in product(people, range(days), shifts)}
    for name, person in people.items():
        off = [x[name, day, "off"] for day in range(days)]
        for day in range(days):
            model.add_exactly_one(x[name, day, shift] for shift in shifts)
        for day, (first, second) in product(range(days - 1), ("LE", "NE", "NL")):
            model.add_bool_or(~x[name, day, first], ~x[name, day + 1, second])
        model.add_linear_constraint(days - sum(off), int(person["min_shifts"]), int(person["max_shifts"]))
        model.add(sum(x[name, day, "N"] for day in range(days)) <= int(person["max_nights"]))
        for day in range(days - 5):
            model.add_bool_or(off[day : day + 6])
        for before, today, after in zip(off, off[1:], off[2:], strict=False):
            model.add_bool_or(before, ~today, after)
            model.add_bool_or(~before, today, ~after)
        model.add(sum(_any(model, [~off[day], ~off[day + 1]]) for day in range(5, days, 7)) <= 3)
    for row in records(leave):
        model.add_bool_or(x[row["who"], int(row["day"]), "off"])
    costs = [int(row["weight"]) * (1 - x[row["who"], int(row["day"]), row["wants"]]) for row in records(requests)]
    for row in records(cover):
        on, need = {name: x[name, int(row["day"]), row["shift"]] for name in people}, int(row["need"])
        short, over = _excess(model, need - sum(on.values()), need), _excess(model, sum(on.values()) - need, len(on))
        no_senior = model.new_bool_var("")
        model.add_bool_or(no_senior, *(on[name] for name in people if people[name]["senior"].lower() == "true"))
        costs += [100 * short, over, 20 * no_senior]
    model.minimize(sum(costs))
    return model


def timetable(path: str) -> CpModel:
    data, model, costs = fields(path), CpModel(), []
    per_day, courses = getattr(data, "per_day", 6), data.courses
    periods = range(getattr(data, "days", 5) * per_day)
    x = {key: model.new_bool_var("") for key in product(courses, periods, data.rooms)}
    at = {key: model.new_bool_var("") for key in product(courses, periods)}
    for (name, period), is_held in at.items():
        model.add_exactly_one(~is_held, *(x[name, period, room] for room in data.rooms))
    for period, room in product(periods, data.rooms):
        model.add_at_most_one(x[name, period, room] for name in courses)
    for period, teacher in product(periods, sorted({course["teacher"] for course in courses.values()})):
        model.add_at_most_one(at[name, period] for name in courses if courses[name]["teacher"] == teacher)
    for name, period in data.unavailable:
        model.add_bool_or(~at[name, period])
    for names in data.curricula.values():
        busy = [model.new_bool_var("") for _ in periods]
        for period in periods:
            model.add_exactly_one(~busy[period], *(at[name, period] for name in names))
            near = [busy[k] for k in (period - 1, period + 1) if k // per_day == period // per_day]
            model.add_bool_or(isolated := model.new_bool_var(""), ~busy[period], *near)
            costs.append(2 * isolated)
    for name, course in courses.items():
        model.add(sum(at[name, period] for period in periods) == course["lectures"])
        days = sum(_any(model, (at[name, day + k] for k in range(per_day))) for day in periods[::per_day])
        rooms = sum(_any(model, (x[name, period, room] for period in periods)) for room in data.rooms)
        costs += [5 * _excess(model, course["min_days"] - days, course["min_days"]), rooms - 1]
        costs += [
            max(0, course["students"] - seats) * x[name, p, r] for r, seats in data.rooms.items() for p in periods
        ]
    model.minimize(sum(costs))
    return model
