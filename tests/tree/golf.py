"""Quinlan's fourteen days, small enough to work out on paper."""

GOLF = """outlook,temperature,humidity,windy,play
sunny,85,85,false,no
sunny,80,90,true,no
overcast,83,78,false,yes
rain,70,96,false,yes
rain,68,80,false,yes
rain,65,70,true,no
overcast,64,65,true,yes
sunny,72,95,false,no
sunny,69,70,false,yes
rain,75,80,false,yes
sunny,75,70,true,yes
overcast,72,90,true,yes
overcast,81,75,false,yes
rain,71,80,true,no
"""
