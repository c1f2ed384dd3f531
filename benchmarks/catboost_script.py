"""What a user would write in place of `anfis train`: `catboost_script.py TABLE.csv MODEL`."""

import sys

import pandas as pd
from catboost import CatBoostRegressor

table = pd.read_csv(sys.argv[1]).sample(frac=1, random_state=0)
inputs, targets, cut = table.iloc[:, :-1], table.iloc[:, -1], len(table) * 4 // 5
categories = list(inputs.select_dtypes(exclude="number"))
inputs = inputs.fillna(dict.fromkeys(categories, ""))
regressor = CatBoostRegressor(
    cat_features=categories, one_hot_max_size=32, verbose=False, allow_writing_files=False
)
regressor.fit(inputs[:cut], targets[:cut]).save_model(sys.argv[2])
print(((regressor.predict(inputs[cut:]) - targets[cut:]) ** 2).mean() ** 0.5)
